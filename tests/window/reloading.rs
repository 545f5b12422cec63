//! Saving a shader from outside while it runs: what is reloaded, and what is kept.

use std::fs;

use crate::common::project;
use crate::desktop::{Desktop, wait_for, wait_to_settle};
use crate::{ALARM, FIELD, flat};

#[test]
fn every_way_of_saving_any_file_reloads_a_paused_window() {
    let desktop = Desktop::new();
    let folder = &desktop.folder;
    let add = |levels: &str| flat("", &format!("imageLoad(picture, TEXEL).rgb * 255.0 + {levels}"));
    let target = |red: u8| {
        let options =
            "//! --setup more/setup.comp --pass more/pass.comp\n#include \"lib/part.glsl\"";
        flat(options, &format!("{red}, GREEN, imageLoad(picture, TEXEL).b * 255.0"))
    };
    folder.write("a.comp", target(10));
    folder.write("lib/part.glsl", "#define GREEN 20");
    folder.write("more/setup.comp", flat("", "0, 0, 30"));
    folder.write("more/pass.comp", add("0.0"));
    let app = desktop.open("a.comp --size 200x300");
    desktop.wait_for_colour([10, 20, 30]);
    desktop.xdotool("key space");

    folder.write("a.comp", target(11));
    desktop.wait_for_colour([11, 20, 30]);
    for red in [12, 13] {
        folder.write("a.comp.tmp", target(red));
        fs::rename(folder.path("a.comp.tmp"), folder.path("a.comp")).unwrap();
        desktop.wait_for_colour([red, 20, 30]);
    }
    fs::remove_file(folder.path("a.comp")).unwrap();
    folder.write("a.comp", target(14));
    desktop.wait_for_colour([14, 20, 30]);
    // As a version control system may, the whole folder goes and comes back.
    for green in [21, 22] {
        fs::remove_dir_all(folder.path("lib")).unwrap();
        folder.write("lib/part.glsl", format!("#define GREEN {green}"));
        desktop.wait_for_colour([14, green, 30]);
    }
    folder.write("more/setup.comp", flat("", "0, 0, 31"));
    desktop.wait_for_colour([14, 22, 31]);
    folder.write("more/pass.comp", add("vec3(100, 0, 0)"));
    desktop.wait_for_colour([114, 22, 31]);
    desktop.quit_with(app, 0);
}

#[test]
fn a_shader_with_no_state_is_shown_when_paused_before_its_first_frame() {
    let desktop = Desktop::new();
    let save = |red: u8| {
        let levels = format!("{red}, level, 10 + iFrame");
        desktop.folder.write("a.comp", flat("uniform int iFrame, level = 5;", &levels));
    };
    save(1);
    let app = desktop.open("a.comp --size 200x300");
    desktop.xdotool("key space period period BackSpace");
    desktop.wait_for_colour([1, 5, 10]);
    save(2);
    desktop.wait_for_colour([2, 5, 10]);
    let (x, y) = desktop.wait_for_patch("the field", FIELD, 0);
    desktop.click((x + 10, y + 8));
    desktop.xdotool("key ctrl+a 7 Return");
    desktop.wait_for_colour([2, 7, 10]);
    // Showing that frame did not take it: these are frames 0 and 1.
    desktop.xdotool("key period period");
    desktop.wait_for_colour([2, 7, 11]);
    desktop.quit_with(app, 0);
}

#[test]
fn a_race_is_shown_after_the_save_that_makes_it() {
    let desktop = Desktop::new();
    let mirrored = |wait: &str| {
        let swap = format!(
            "shared uint tile[64]; uint mirrored(uint own) {{ tile[own] = own; {wait} return tile[63u - own]; }}"
        );
        flat(&swap, "10, 20, mirrored(gl_LocalInvocationIndex) / 64u")
    };
    desktop.folder.write("a.comp", mirrored("barrier();"));
    let app = desktop.open("a.comp --size 600x300");
    desktop.wait_for_colour([10, 20, 0]);
    desktop.wait_for_no_alarm();
    desktop.folder.write("a.comp", mirrored(""));
    desktop.wait_for_patch("the finding", ALARM, 0);
    desktop.folder.write("a.comp", mirrored("barrier();"));
    desktop.wait_for_no_alarm();
    desktop.quit_with(app, 0);
}

#[test]
fn a_broken_shader_is_shown_and_waited_for_and_the_last_good_one_runs_on() {
    let desktop = Desktop::new();
    let folder = &desktop.folder;
    folder.write("a.comp", flat("", "nope"));
    desktop.run("a.comp --frames 1").exits(1).says("a.comp:6");
    desktop.run("typo.comp").exits(2).says("cannot read typo.comp");
    let app = desktop.open("a.comp --size 400x300");
    desktop.wait_for_patch("the error", ALARM, 0);
    assert!(desktop.quit_with(app, 1).contains("a.comp:6"));

    folder.write("a.comp", flat("#include \"new/part.glsl\"", "1, 2, BLUE"));
    let app = desktop.open("a.comp --size 400x300");
    app.wait_to_say("a.comp:5: cannot find the include");
    folder.write("new/part.glsl", "uniform int iFrame;\n#define BLUE iFrame % 256");
    wait_for("the picture", || (desktop.corner()[..2] == [1, 2]).then_some(()));
    desktop.wait_for_no_alarm();

    folder.write("new/part.glsl", "\n\nfloat broken = ;");
    app.wait_to_say("part.glsl:3");
    desktop.wait_for_patch("the error", ALARM, 0);
    let before = desktop.corner();
    wait_for("the old one to run on", || (desktop.corner()[2] != before[2]).then_some(()));
    folder.write("new/part.glsl", "#define BLUE 3");
    desktop.wait_for_colour([1, 2, 3]);
    desktop.wait_for_no_alarm();
    assert_eq!(desktop.quit_with(app, 0).matches("cannot find").count(), 1);
    desktop.run("a.comp --set nope=1").exits(2).says("unknown uniform");
}

#[test]
fn settings_and_the_clock_survive_a_reload() {
    let desktop = Desktop::new();
    let save = |declarations: &str, levels: &str| {
        desktop.folder.write("a.comp", flat(declarations, levels))
    };
    let both = "uniform float iTime; uniform int level = 5;";
    save(both, "1, level, round(iTime * 60.0)");
    let app = desktop.open("a.comp --size 200x300 --set level=70");
    desktop.xdotool("key space BackSpace period period period period");
    desktop.wait_for_colour([1, 70, 3]);
    save(both, "2, level, round(iTime * 60.0)");
    desktop.wait_for_colour([2, 70, 3]);
    save("uniform float iTime;", "3, 0, round(iTime * 60.0)");
    desktop.wait_for_colour([3, 0, 3]);
    save(both, "4, level, round(iTime * 60.0)");
    desktop.xdotool("key period");
    desktop.wait_for_colour([4, 70, 4]);
    // A control acts on a paused shader too.
    let (x, y) = desktop.wait_for_patch("the field", FIELD, 0);
    desktop.click((x + 10, y + 8));
    desktop.xdotool("key ctrl+a 7 1 Return");
    desktop.wait_for_colour([4, 71, 4]);

    // A shader that begins to build on its last frame is given a frame 0.
    save("uniform int iFrame;", "iFrame == 0 ? vec3(9) : imageLoad(picture, TEXEL).rgb * 255.0");
    desktop.wait_for_colour([9, 9, 9]);
    desktop.quit_with(app, 0);
}

#[test]
fn a_demo_reloads_from_a_checkout() {
    let desktop = Desktop::new();
    let name = "shaders/demos/checkerboard.comp";
    desktop.folder.write("Cargo.toml", "");
    desktop.folder.write(name, fs::read(project(name)).unwrap());
    let app = desktop.open("checkerboard --size 200x300");
    desktop.wait_for_colour([255, 128, 0]);
    desktop.folder.write(name, flat("", "7, 8, 9").replace("uniform", "writeonly uniform"));
    desktop.wait_for_colour([7, 8, 9]);
    desktop.quit_with(app, 0);
}

#[test]
fn a_project_reloads_and_its_draw_follows_the_keys_and_a_paused_camera() {
    let desktop = Desktop::new();
    let shader = "uniform float red, fire; uniform vec3 view;
        void mainImage(out vec4 c, vec2 p) {
            float has_toggled = texelFetch(iChannel0, ivec2(65, 2), 0).x;
            c = vec4(red + 100.0 * float(view.z > 1.0), 50.0 * fire, 60.0 * has_toggled, 1) / 255.0; }";
    let project = |red: &str| {
        format!(
            "images.iChannel0.file = '@keyboard'\n[[pass]]\nshader = 'a.glsl'
            set = {{ red = {red}, fire = '@key:Space', view = '@pan_zoom' }}"
        )
    };
    desktop.folder.write("a.glsl", shader);
    desktop.folder.write("p.toml", project("10"));
    let app = desktop.open("p.toml --size 200x300");
    desktop.wait_for_colour([10, 0, 0]);
    desktop.folder.write("p.toml", project("["));
    desktop.wait_for_patch("the error", ALARM, 0);
    desktop.folder.write("p.toml", project("20"));
    desktop.wait_for_colour([20, 0, 0]);
    // Space would pause the window, were it not the shader's.
    desktop.xdotool("keydown space");
    desktop.wait_for_colour([20, 50, 0]);
    desktop.xdotool("keyup space key a");
    desktop.wait_for_colour([20, 0, 60]);
    desktop.xdotool("key period mousemove 100 100 click 4");
    desktop.wait_for_colour([120, 0, 60]);
    assert!(desktop.quit_with(app, 0).contains("p.toml:"));
}

#[test]
fn an_edit_and_the_panels_keep_the_state_and_an_edit_of_the_set_up_does_not() {
    let desktop = Desktop::new();
    let folder = &desktop.folder;
    // Red counts the frames in an image that follows the picture, and green in a block.
    let counter = |blue: u8| {
        let head = "//! --setup start.comp\nlayout(std430) buffer Count { uint count; };";
        let red = "imageLoad(picture, TEXEL).r * 255.0 + 1.0";
        flat(head, &format!("{red}, TEXEL == ivec2(0) ? ++count : 0u, {blue}"))
    };
    folder.write("a.comp", counter(7));
    folder.write("start.comp", flat("", "100, 0, 0"));
    let app = desktop.open("a.comp --size 200x300");
    desktop.xdotool("key space BackSpace period period period");
    desktop.wait_for_colour([103, 3, 7]);
    folder.write("a.comp", counter(8));
    desktop.wait_for_colour([104, 4, 8]);
    desktop.xdotool("key F1");
    wait_for("the sidebar to go", || (desktop.corner() != [104, 4, 8]).then_some(()));
    desktop.xdotool("key period");
    wait_for("a step", || (desktop.screenshot(271, 1)[(270, 0)].0 == [105, 0, 8]).then_some(()));
    desktop.xdotool("key F1");
    desktop.wait_for_colour([105, 5, 8]);
    folder.write("start.comp", flat("", "50, 0, 0"));
    desktop.wait_for_colour([51, 1, 8]);
    desktop.quit_with(app, 0);
}

#[test]
fn a_saved_assert_that_fails_pauses_the_new_shader() {
    let desktop = Desktop::new();
    desktop.folder.write("a.comp", flat("", "1, 2, 3"));
    let app = desktop.open("a.comp --size 200x300");
    desktop.wait_for_colour([1, 2, 3]);
    let failing = flat("uniform int iFrame;", "9, 8, iFrame % 256");
    desktop.folder.write("a.comp", failing.replace("main() {", "main() { assert(TEXEL.x != 1);"));
    app.wait_to_say("assert");
    wait_for("the new shader", || (desktop.corner()[..2] == [9, 8]).then_some(()));
    wait_to_settle("the pause", || Some(desktop.corner()));
    desktop.wait_for_patch("the error", ALARM, 0);
    desktop.quit_with(app, 0);
}

#[test]
fn a_built_in_simulation_goes_on_after_an_edit() {
    let desktop = Desktop::new();
    let folder = &desktop.folder;
    let name = "demos/diffusion/step.comp";
    let diffusion = "diffusion --size 48x32 --set resolution=16 --set spin=0";
    for frames in [4, 1] {
        folder
            .run(&format!("{diffusion} --frames {frames} --headless --save {frames}.npy"))
            .exits(0);
    }
    let kernel = fs::read_to_string(project(&format!("shaders/{name}"))).unwrap();
    folder.write(&format!("mine/{name}"), &kernel);
    let app = desktop.open(&format!("{diffusion} --shaders mine --save edited.npy"));
    desktop.xdotool("key space BackSpace period period period F12");
    app.wait_to_say("wrote diffusion-001.png");
    folder.write(&format!("mine/{name}"), kernel + "const int UNUSED = 1;\n");
    app.wait_to_say("reloaded");
    desktop.xdotool("key period");
    desktop.quit_with(app, 0);
    let read = |name: &str| fs::read(folder.path(name)).unwrap();
    assert!(read("edited.npy") == read("4.npy") && read("4.npy") != read("1.npy"));
}

#[test]
fn an_edit_keeps_the_noises_animation_and_what_was_moved_in_the_path_tracer() {
    for (demo, shader, change) in [
        ("noise", "paint.comp", "key period period period"),
        ("pathtracer", "trace.comp", "mousemove 52 51 mousedown 1 mousemove 40 25 mouseup 1"),
    ] {
        let desktop = Desktop::new();
        let name = format!("demos/{demo}/{shader}");
        let kernel = fs::read_to_string(project(&format!("shaders/{name}"))).unwrap();
        desktop.folder.write(&format!("mine/{name}"), &kernel);
        let app = desktop.open(&format!("{demo} --size 96x72 --shaders mine"));
        desktop.xdotool("key space BackSpace");
        let fresh = desktop.press_f12(&app, &format!("{demo}-001.png"));
        desktop.xdotool(change);
        let changed = desktop.press_f12(&app, &format!("{demo}-002.png"));
        desktop.folder.write(&format!("mine/{name}"), kernel + "const int UNUSED = 1;\n");
        app.wait_to_say("reloaded");
        let edited = desktop.press_f12(&app, &format!("{demo}-003.png"));
        assert!(changed != fresh && edited == changed, "{demo}");
        desktop.quit_with(app, 0);
    }
}
