//! `computelab export`: the programs are built, run and held to what computelab itself gives.

use std::process::Command;

use rayon::prelude::*;

use crate::common::programs::{Display, rustc_for};
use crate::common::run;
use crate::{Folder, Outcome, folder_with};

fn build_c(folder: &Folder, target: &str) -> &'static str {
    folder.run(&format!("export {target} --frames 3 --to c c")).exits(0);
    let flags = "CFLAGS=-g -Wall -Wextra -Wpedantic -Werror";
    let built = Outcome::of(Command::new("make").arg(flags).current_dir(folder.path("c"))).exits(0);
    assert_eq!(built.stderr, "");
    "c/main"
}

fn build_rust(folder: &Folder, target: &str, emit: &str) -> &'static str {
    folder.run(&format!("export {target} --frames 3 --to rust rust")).exits(0);
    let mut rustc = rustc_for(&folder.read("rust/Cargo.toml"));
    rustc.args(["--emit", emit, "src/main.rs"]);
    Outcome::of(rustc.current_dir(folder.path("rust"))).exits(0);
    "rust/main"
}

/// Requires the picture that computelab draws, or else the data that it dumps of `block`, and
/// nothing for `computelab check` to say.
fn require_the_same(folder: &Folder, target: &str, program: &str, block: &str) {
    let checked = format!(
        "\"$COMPUTELAB\" check --json -- sh -c '{program} --frames 3 --output own.ppm >own.txt'"
    );
    let report = Display::start().run(folder, &checked).exits(0).json();
    assert_eq!(report["findings"], serde_json::json!([]), "{target}");
    if folder.path("own.ppm").exists() {
        folder.run(&format!("{target} --frames 3 -o ours.png")).exits(0);
        let (own, ours) = (folder.picture("own.ppm"), folder.picture("ours.png"));
        assert!(ours.pixels().any(|pixel| pixel != &ours[(0, 0)]), "{target} is of one colour");
        assert!(own == ours, "{program} draws another picture than {target}");
        std::fs::remove_file(folder.path("own.ppm")).unwrap();
    } else {
        let compared =
            folder.run(&format!("{target} --frames 3 --expect {block}=own.txt")).exits(0);
        assert!(!compared.stdout.contains("not checked"), "{compared:?}");
    }
}

/// In C it is run. In Rust it is run if `runs_rust`, and otherwise only type-checked.
fn export_both_ways(folder: &Folder, target: &str, block: &str, runs_rust: bool) {
    require_the_same(folder, target, build_c(folder, target), block);
    let program = build_rust(folder, target, if runs_rust { "link" } else { "metadata" });
    if runs_rust {
        require_the_same(folder, target, program, block);
    }
}

#[test]
fn every_example_draws_the_same_and_is_clean() {
    let examples = run("list --examples --json").json();
    examples.as_array().unwrap().par_iter().for_each(|example| {
        let name = example["name"].as_str().unwrap();
        export_both_ways(&Folder::new(), &format!("{name} --size 96x64"), "Table", name == "cloth");
    });
}

#[test]
fn loops_uniforms_blocks_and_indirect_work_print_the_same_data() {
    let folder = folder_with(&[
        (
            "plan.comp",
            "#version 430\nlayout(local_size_x = 1) in; buffer Args { uint groups[3]; };\n\
             void main() { groups = uint[](2u, 1u, 1u); }",
        ),
        (
            "step.comp",
            "LINE struct Item { vec3 at; int n; }; buffer In { uint runs; Item items[]; } src;\n\
             buffer Out { uint runs; Item items[]; } dst; layout(binding = 0) uniform atomic_uint calls;\n\
             uniform Tuning { vec3 push; float clock; mat3 turn; float weights[2]; }; // computelab: allow layout\n\
             uniform int level, outer; uniform vec2 pair; uniform mat2x3 wide; uniform bool is_on;\n\
             uniform sampler1D ramp; layout(r32i) uniform iimage2D marks;\n\
             void main() { Item it = src.items[ID]; printf(\"%u\", atomicCounterIncrement(calls));\n\
             if (is_on) printf(\"%d\", it.n++); else assert(ID < 9u, \"%d\", it.n--);\n\
             it.at = it.at * 0.5 + turn * push * weights[1] + wide * pair + clock + texelFetch(ramp, 1, 0).r;\n\
             it.n += level + 10 * outer + imageAtomicAdd(marks, ivec2(ID, 0), 3); dst.items[ID] = it;\n\
             if (ID == 0u) dst.runs = src.runs + 1u; }",
        ),
        (
            "p.toml",
            "show = 'In'\nbuffers.In = { count = 8, data = [1, 2, 3, 4, 0.1, 1e-20, 3, -7] }\n\
             images = { ramp.file = 'ramp.png', marks.size = [8, 1] }\n\
             set = { push = [1, 2, 3], clock = '@time', turn = '@view', weights = [0, 0.25], \
             wide = [1, 2, 3, 4, 5, 6], is_on = true }\n\
             [[setup]]\nshader = 'plan.comp'\n\
             [[pass]]\nrepeat = 2\nclear = ['marks']\nset = { outer = '@iteration' }\n\
             [[pass.pass]]\nshader = 'step.comp'\nindirect = 'Args'\nswap = [['In', 'Out']]\n\
             each = [{ level = 1, pair = [1, 2] }, { level = 5, pair = '@mouse' }, { level = 2, pair = [0, 2] }]",
        ),
    ]);
    image::RgbImage::from_fn(2, 1, |x, _| image::Rgb([51 * x as u8, 0, 0]))
        .save(folder.path("ramp.png"))
        .unwrap();
    export_both_ways(&folder, "p.toml --set push=3,2,1", "In", true);
    let shader = folder.read("c/shaders/step.comp");
    assert!(!shader.contains("printf") && !shader.contains("assert") && !shader.contains("it.n--"));
}

#[test]
fn integers_points_and_shadertoy_draw_the_same() {
    let cases = [
        (
            "a.comp",
            "TILE layout(r32ui) uniform uimage2D n; void main() { imageAtomicAdd(n, P, uint(P.x * P.y)); }",
            "",
        ),
        (
            "a.comp",
            "LINE buffer Dots { vec4 at[]; }; void main() { at[ID] += vec4(sin(ID), cos(3 * ID), 0, 0); }",
            "--as points",
        ),
        (
            "a.frag",
            "void mainImage(out vec4 c, vec2 p) { c = vec4(fwidth(p.x * p.x) / 99., iTime, p.y / \
             iResolution.y, 1) + texelFetch(iChannel0, ivec2(65, 0), 0).x; }",
            "--image iChannel0=@keyboard",
        ),
    ];
    cases.par_iter().for_each(|&(name, text, options)| {
        export_both_ways(
            &folder_with(&[(name, text)]),
            &format!("{name} --size 48x32 {options}"),
            "",
            false,
        );
    });
}

/// Mesa's compiler moves the load of `other` past a bare `barrier()`.
#[test]
fn a_load_stays_ahead_of_its_barrier() {
    let waits = ["barrier();", "WAIT;", "if (true) barrier(void); else return;"];
    waits.par_iter().for_each(|wait| {
        let text = format!(
            "#version 430\nlayout(local_size_x = 32) in;\n#define WAIT barrier()\n\
             buffer Out {{ uint swapped[32]; }}; shared uint tile[32];\n\
             void main() {{ uint i = gl_LocalInvocationIndex; tile[i] = i;\n\
             memoryBarrierShared();\nbarrier(); // Filled.\n\
             uint other = tile[i ^ 16u]; {wait} tile[i] = other;\n\
             barrier(); // Swapped.\nswapped[i] = tile[i]; }}"
        );
        let (folder, target) = (folder_with(&[("a.comp", &text)]), "a.comp --groups 1");
        require_the_same(&folder, target, build_c(&folder, target), "Out");
        let shader = folder.read("c/shaders/a.comp");
        assert!(shader.contains("\nbarrier(); // Filled."), "{shader}");
        assert!(shader.contains("\nmemoryBarrierShared(); barrier(); // Swapped."), "{shader}");
    });
}

#[test]
fn each_barrier_is_needed_and_says_why() {
    let folder = Folder::new();
    build_c(&folder, "life --size 32x32");
    let main = folder.read("c/main.c");
    let lines: Vec<&str> = main.lines().collect();
    let barriers = (0..lines.len()).filter(|&at| lines[at].contains("glMemoryBarrier("));
    assert!(barriers.clone().count() >= 3);
    for at in barriers {
        assert!(lines[at - 1].trim_start().starts_with("// "), "{main}");
        folder.write("c/main.c", [&lines[..at], &lines[at + 1..]].concat().join("\n"));
        let command = "make -sC c CFLAGS= && \"$COMPUTELAB\" check --json -- c/main --frames 4 --output a.ppm";
        let report = Display::start().run(&folder, command).json();
        assert_eq!(report["findings"][0]["kind"], "barrier", "without line {at}: {report}");
    }
}

#[test]
fn flattened_shaders_keep_comments_and_state_everything() {
    let folder = folder_with(&[
        ("part.glsl", "// Halves it.\nfloat half_of(float x) { return x / 2.0; } /* Exactly. */\n"),
        (
            "a.comp",
            "TILE //! --frames 2\n#include \"part.glsl\"\nuniform sampler2D a, b; // Two.\n\
             layout(binding = 0) uniform sampler2D c;\nwriteonly uniform image2D o;\nvoid main() {\n\
             printf(\"%d\", P.x);\nimageStore(o, P, half_of(SCALE) * texture(a, vec2(0)) + \
             texture(b, vec2(0)) + texture(c, vec2(0)));\n}",
        ),
    ]);
    folder.run("export a.comp -D SCALE=3.0 --to glsl out").exits(0);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
    let text = folder.read("out/a.comp");
    for wanted in [
        "#define SCALE 3.0\n",
        "// ---- part.glsl\n// Halves it.\n",
        "/* Exactly. */",
        "layout(binding = 1) uniform sampler2D a; layout(binding = 2) uniform sampler2D b; // Two.",
        "layout(rgba32f, binding = 0) writeonly uniform image2D o;",
        "void main() {\nimageStore",
    ] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
    assert!(!text.contains("//!") && !text.contains("#include"));
    Outcome::of(Command::new("glslangValidator").arg(folder.path("out/a.comp"))).exits(0);
}

#[test]
fn names_from_the_users_files_stay_inert() {
    let (shader, nasty) = ("a\"* ??$(x) `y`.comp", "*/ \"); exit(3); //\\");
    let folder = folder_with(&[
        (
            shader,
            "TILE layout(rgba8) uniform image2D make, fn, Make; uniform float self = 1.0, NULL;\n\
             void main() { imageStore(fn, P, imageLoad(make, P) + imageLoad(Make, P) + self * NULL + P.x / 9.0); }",
        ),
        (
            "\"9; rm *.toml",
            &format!(
                "[[pass]]\nshader = '{shader}'\nbind = {{ fn = '{nasty}' }}\nset = {{ self = '@time', NULL = 2 }}"
            ),
        ),
    ]);
    export_both_ways(&folder, "'\"9; rm *.toml' --size 8x8", "", false);
    assert!(
        !folder.read("c/main.c").contains("exit(") && !folder.read("c/README.md").contains("rm *")
    );
}

#[test]
fn export_never_overwrites_and_refuses_by_name() {
    let doubles =
        "LINE buffer Out { double v[4]; }; uniform double step; void main() { v[ID] = step; }";
    let folder = folder_with(&[("out/window.c", "an evening's work"), ("a.comp", doubles)]);
    folder.run("export julia --to c out").exits(2).says("window.c").says("exists");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
    assert_eq!(folder.read("out/window.c"), "an evening's work");
    folder.run("export nbody --to c new").exits(2).says("cannot export `nbody`");
    folder
        .run("export a.comp --set step=0.1 --to rust new")
        .exits(2)
        .says("a.comp:4: cannot export `step`");
    assert!(!folder.path("new").exists());
    let target = "a.comp --set step=0.1";
    require_the_same(&folder, target, build_c(&folder, target), "Out");
}
