//! Other people's drivers, played by `drivers/mock.c`, and the limits that all drivers share.
#![cfg(target_os = "linux")]

mod common;
#[expect(dead_code, reason = "few tests here have a window")]
mod desktop;

use std::process::Command;

use common::{Folder, Outcome, project};
use desktop::{App, Desktop};

/// Builds the mock in `folder`, and makes `command` run on it with the variables in `behaviour`.
fn mock(folder: &Folder, command: &mut Command, behaviour: &[(&str, &str)]) {
    let library = folder.path("libcuda.so.1");
    if !library.exists() {
        let mut gcc = Command::new("gcc");
        gcc.args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o"]).arg(&library);
        Outcome::of(gcc.arg(project("tests/drivers/mock.c"))).exits(0);
    }
    command.env("LD_PRELOAD", library).env("LD_LIBRARY_PATH", folder.path(""));
    command.envs(behaviour.iter().copied());
}

fn run_mocked(folder: &Folder, behaviour: &[(&str, &str)], arguments: &str) -> Outcome {
    let mut command = folder.command(arguments);
    mock(folder, &mut command, behaviour);
    App::start(folder, &mut command).outcome()
}

#[test]
fn only_a_driver_with_one_subgroup_size_takes_the_subgroup_path() {
    let folder = Folder::new();
    for (vendor, is_taken) in
        [("NVIDIA Corporation", true), ("Intel", false), ("AMD", false), ("Mesa", false)]
    {
        let info = run_mocked(&folder, &[("MOCK_VENDOR", vendor)], "info").exits(0);
        assert_eq!(info.stdout.contains("subgroup operations"), is_taken, "{vendor}");
    }
    run_mocked(&folder, &[("MOCK_VENDOR", "Intel")], "scan --headless --verify --size 8x8")
        .exits(0);
}

#[test]
fn a_reset_ends_a_run_with_status_3_and_nothing_is_written() {
    let folder = Folder::new();
    folder.run("new a.comp").exits(0);
    folder.write("old.csv", "old");
    for arguments in [
        "checkerboard --headless -o out.png",
        "checkerboard --headless -o out.png --minimum-limits",
        "checkerboard --screenshots . --update",
        "nbody --headless --set bodies=100 --save old.csv --frames 4000000000",
        "a.comp --verify -o out.png",
        "bench reduce",
    ] {
        run_mocked(&folder, &[("MOCK_RESET", "1")], arguments).exits(3).says("the GPU was reset");
        assert!(!folder.path("out.png").exists() && !folder.path("checkerboard.png").exists());
    }
    assert_eq!(folder.read("old.csv"), "old");
}

#[test]
fn no_target_passes_after_a_reset_although_the_driver_tells_it_once() {
    let arguments = "checkerboard noise --headless --size 8x8";
    let outcome = run_mocked(&Folder::new(), &[("MOCK_RESET", "1")], arguments);
    outcome.exits(3).prints("0 of 2 passed");
}

#[test]
fn a_reset_closes_the_window_with_status_3() {
    let desktop = Desktop::new();
    let mut command = desktop.command("checkerboard --size 64x48");
    mock(&desktop.folder, &mut command, &[("MOCK_RESET", "3")]);
    App::start(&desktop.folder, &mut command).outcome().exits(3).says("the GPU was reset");
}

#[test]
fn a_save_between_the_compiles_of_two_kernels_is_not_missed() {
    let (desktop, included) = (Desktop::new(), "shaders/demos/filter/levels.glsl");
    let text = std::fs::read_to_string(project(included)).unwrap();
    desktop.folder.write(included, text + "const int saves_now = 1;\n");
    let mut command = desktop.command("filter --shaders shaders --size 64x48");
    let save = format!("sed -i s/saves_now/has_saved/ {included}");
    mock(&desktop.folder, &mut command, &[("MOCK_SAVE", &save)]);
    desktop.open_command(&mut command).wait_to_say("reloaded filter");
}

#[test]
fn the_descriptor_of_large_pages_is_closed_only_if_the_import_fails() {
    let folder = Folder::new();
    folder.write(
        "a.comp",
        "#version 430\nlayout(local_size_x = 1) in;
        layout(std430) buffer B { uint b[]; };
        void main() { b[0] = 1u; }",
    );
    let arguments = "a.comp --headless --size 8x8 --groups 1 --buffer b=33554432";
    let nvidia = ("MOCK_VENDOR", "NVIDIA Corporation");
    run_mocked(&folder, &[nvidia], arguments).exits(0).says("the descriptor is open");
    let outcome = run_mocked(&folder, &[nvidia, ("MOCK_IMPORT_FAILS", "1")], arguments);
    outcome.exits(0).says("the descriptor is closed");
}

/// Runs `statements` on a block `b` in large pages. It is one word over 128 MiB, and starts with 7.
fn run_in_large_pages(statements: &str, options: &str, more: &[(&str, &str)]) -> (Folder, Outcome) {
    let folder = Folder::new();
    let head = "#version 430\nlayout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer B { uint b[]; };
        layout(std430, binding = 1) buffer Answer { uint answer; };";
    folder.write("a.comp", format!("{head}\nvoid main() {{ {statements} }}"));
    folder.write("b.bin", 7u32.to_le_bytes());
    let file = std::fs::File::options().write(true).open(folder.path("b.bin")).unwrap();
    file.set_len((128 << 20) + 4).unwrap();
    let nvidia = [("MOCK_VENDOR", "NVIDIA Corporation"), ("MOCK_BLOCK_BYTES", "268435456")];
    let arguments = format!("a.comp --headless --size 8x8 --groups 1 --buffer b=b.bin {options}");
    let outcome = run_mocked(&folder, &[&nvidia, more].concat(), &arguments);
    (folder, outcome)
}

#[test]
fn a_buffer_takes_whole_large_pages_and_its_padding_is_not_seen() {
    let (folder, outcome) = run_in_large_pages("answer = b.length();", "--dump Answer=a.txt", &[]);
    outcome.exits(0).says(&format!("{} bytes are imported", 130 << 20));
    assert_eq!(folder.read("a.txt").trim(), "33554433");

    let (_, outcome) = run_in_large_pages("answer = b[33554433u + answer];", "--verify", &[]);
    outcome.exits(1).says("error[out-of-range]");
}

#[test]
fn large_pages_that_lose_their_contents_are_not_used() {
    let lost = [("MOCK_PAGES_LOST", "1")];
    let (folder, outcome) = run_in_large_pages("answer = b[0];", "--dump Answer=a.txt", &lost);
    outcome.exits(0).says("bytes are imported");
    assert_eq!(folder.read("a.txt").trim(), "7");
}

#[test]
fn minimum_limits_refuses_what_only_this_driver_has_room_for() {
    let (folder, file) = (Folder::new(), project("tests/drivers/ten_outputs.comp"));
    folder.run(&format!("{file:?} --headless --size 16x16")).exits(0);
    let refused = folder.run(&format!("{file:?} --headless --size 16x16 --minimum-limits"));
    refused.exits(1).says("ten_outputs.comp:7: ").says("is 10, and OpenGL 4.3 guarantees only 8");
}

#[test]
fn too_much_shared_memory_is_told_with_its_line() {
    let (folder, file) = (Folder::new(), project("tests/drivers/too_much_shared.comp"));
    let roomy = |arguments: &str| run_mocked(&folder, &[("MOCK_SHARED_BYTES", "49152")], arguments);
    roomy("info").exits(0).prints("48 KiB");
    let refused = roomy(&format!("{file:?} --headless --minimum-limits")).exits(1);
    refused
        .says("too_much_shared.comp:5: ")
        .says("40960 bytes, and OpenGL 4.3 guarantees only 32768");
    let refused = folder.run(&format!("{file:?} --headless")).exits(1);
    refused.says("too_much_shared.comp:5: ").says("this device's limit is 32768; `bands`");

    // These fit only with no padding.
    let text = std::fs::read_to_string(file).unwrap();
    let text = text.replace("shared vec4", "shared vec3").replace("vec4(k)", "vec3(k)");
    folder.write("padded.comp", text.replace("10u];", "10u].xyzz;"));
    folder.run("padded.comp --headless").exits(1).says("padded.comp:5: ").says("40960 bytes");
}

#[test]
fn an_absurd_array_is_refused_before_the_driver_sees_it() {
    let folder = Folder::new();
    for declaration in [
        "shared float s[1 << 30];",
        "const int N = 1 << 15; shared float s[N][N][N][N][N];",
        "struct S { vec4 v[1 << 20]; }; shared S s;",
        "float s[1 << 28];",
        "void f() { float s[1 << 28]; s[gl_LocalInvocationIndex] = 1.0; }",
        "void f(float s[1 << 28]) {}",
        "uniform float s[1 << 28];",
        "uniform sampler2D s[1 << 28];",
        "uniform s { vec4 v[1 << 28]; };",
        "layout(std430) buffer s { float v[1 << 30]; };",
        "layout(std140) buffer s { float v[1 << 28]; };",
        "struct S { float x, y; }; layout(std430) buffer s { S v[1 << 26]; };",
    ] {
        let head = "#version 430\nlayout(local_size_x = 1) in;";
        folder.write("a.comp", format!("{head}\n{declaration}\nvoid main() {{}}"));
        let outcome = folder.run_limited("-d 1000000", "a.comp --headless");
        outcome.exits(2).says("a.comp:3: `s` ").says("over the limit of");
    }
}
