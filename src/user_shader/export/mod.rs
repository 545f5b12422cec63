//! `computelab export`: a project as a program that needs no computelab.
//!
//! The shaders are flattened, the steps become a list of OpenGL calls, the barriers are placed
//! among those, and the list is printed as C or as Rust. The files that every program shares are in
//! `export/`, at the root.

mod barriers;
mod c;
mod calls;
mod declarations;
mod draws;
mod host;
mod lines;
mod mesa_barrier;
mod names;
mod printf;
mod resources;
mod rust;
mod shaders;
mod show;
mod uniforms;

use std::path::{Path, PathBuf};

use super::ShaderDemo;
use crate::formats::new_files::NewFile;
use crate::gl::Gpu;
use crate::lab::{Launch, Player};
use crate::{Error, Result, console};
use host::HostBuilder;

const README: &str = include_str!("../../../export/README.md.in");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Language {
    /// A program on GLFW and libepoxy
    C,
    /// A program on glow, glutin and winit
    Rust,
    /// Just the flattened shaders
    Glsl,
}

/// The files of the program, with paths inside `folder`. `frames` is the exported program's default
/// for `--frames`.
pub(crate) fn export(
    gpu: &Gpu,
    launch: &Launch,
    frames: Option<u32>,
    language: Language,
    folder: &Path,
) -> Result<Vec<NewFile>> {
    let mut player = Player::start(gpu, launch)?;
    player.notes.iter().for_each(console::say);
    let frames = frames.unwrap_or(player.default_frames).max(1);
    if language != Language::Glsl && machine(&player)?.project.points.is_some() {
        // The camera is fitted to the points, wherever they are by then.
        for _ in 0..frames {
            player.step()?;
        }
        player.draw()?;
    }
    let machine = machine(&player)?;
    let shaders = shaders::flatten(gpu, &machine.project)?;
    let mut files: Vec<NewFile> = Vec::new();
    let shader_folder = Path::new(if language == Language::Glsl { "" } else { "shaders" });
    for (name, text) in &shaders.files {
        files.push((shader_folder.join(name), text.clone().into_bytes()));
    }
    if language != Language::Glsl {
        let title = names::plain_text(launch.recipe.name());
        let mut program =
            HostBuilder::new(machine, &player.frame, &shaders, language).build(title, frames)?;
        files.append(&mut program.files);
        let texts =
            if language == Language::C { c::files(&program) } else { rust::files(&program) };
        files
            .extend(texts.into_iter().map(|(path, text)| (PathBuf::from(path), text.into_bytes())));
    }
    Ok(files.into_iter().map(|(path, bytes)| (folder.join(path), bytes)).collect())
}

fn machine(player: &Player) -> Result<&super::Machine> {
    let demo = player
        .demo::<ShaderDemo>()
        .ok_or_else(|| Error::bad_input("the target is not a shader"))?;
    Ok(&demo.machine)
}

/// `building` says how to build and run it, and the sources are `folder`, a name and `extension`.
fn readme(title: &str, building: &str, folder: &str, extension: &str) -> String {
    let mut text = README.replace("@BUILDING@", building);
    for name in ["main", "objects", "input", "window"] {
        let mark = format!("@{}@", name.to_uppercase());
        text = text.replace(&mark, &format!("{folder}{name}.{extension}"));
    }
    text.replace("@TITLE@", title)
}

fn cannot_export(place: &str, what: &str, reason: &str) -> Error {
    Error::bad_input(format!("{place}: cannot export {what}: {reason}"))
}
