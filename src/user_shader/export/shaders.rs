//! Each stage of a project as one file, which any host can hand to the driver as it is.

use std::path::Path;
use std::rc::Rc;

use super::declarations::{self, Qualifier};
use super::names::{Names, plain_text};
use super::{cannot_export, mesa_barrier, printf};
use crate::Result;
use crate::gl::Gpu;
use crate::gl::reflection::{Block, Slot};
use crate::glsl::Source;
use crate::glsl::syntax::Packing;
use crate::glsl::text::{blank_comments, comments, tokens};
use crate::user_shader::Project;
use crate::user_shader::build::Build;
use crate::user_shader::debug::LoopWatch;
use crate::user_shader::kernel::{ShaderText, UserKernel};
use crate::user_shader::layout::Layout;

/// Every shader is given this line, so that it can tell where it runs.
const OUR_MACRO: &str = "#define COMPUTELAB 1";

pub(super) struct Shaders {
    /// Each file's name and text.
    pub(super) files: Vec<(String, String)>,
    pub(super) programs: Vec<FlatProgram>,
    /// For each kernel, an index into the programs.
    pub(super) of_kernel: Vec<usize>,
}

pub(super) struct FlatProgram {
    /// The names of its stages' files, in order.
    pub(super) files: Vec<String>,
    /// The flattened text, compiled, which shows what is still used once `printf` is gone.
    pub(super) build: Build,
}

pub(super) fn flatten(gpu: &Gpu, project: &Project) -> Result<Shaders> {
    let mut all = Shaders { files: Vec::new(), programs: Vec::new(), of_kernel: Vec::new() };
    let mut names = Names::excluding(&super::show::FILES);
    for (index, kernel) in project.kernels.iter().enumerate() {
        let is_twin = |other: &UserKernel| Rc::ptr_eq(&other.build, &kernel.build);
        if let Some(twin) = project.kernels[..index].iter().position(is_twin) {
            all.of_kernel.push(all.of_kernel[twin]);
            continue;
        }
        let (texts, build) = made_explicit(gpu, kernel)?;
        let is_full_screen = kernel.draw.as_ref().is_some_and(|draw| draw.is_full_screen);
        let endings: &[&str] = if texts.len() == 1 { &[".comp"] } else { &[".vert", ".frag"] };
        let mut files = Vec::new();
        for (text, ending) in texts.iter().zip(endings) {
            let origin = if is_full_screen { kernel.name() } else { text.source.name() };
            let stem = Path::new(origin).file_stem().unwrap_or_default().to_string_lossy();
            let text = with_comments(&text.source);
            let known = all.files.iter().find(|(name, it)| *it == text && name.ends_with(ending));
            let name = known.map_or_else(|| names.add(&stem, ending), |(name, _)| name.clone());
            if known.is_none() {
                all.files.push((name.clone(), text));
            }
            files.push(name);
        }
        all.of_kernel.push(all.programs.len());
        all.programs.push(FlatProgram { files, build });
    }
    Ok(all)
}

/// The kernel's stages with explicit bindings, layouts and locations, and their compiled program.
///
/// A block with no stated layout gets whichever of std430 and std140 keeps its present offsets.
fn made_explicit(gpu: &Gpu, kernel: &UserKernel) -> Result<(Vec<Rc<ShaderText>>, Build)> {
    let mut as_std140: Vec<String> = Vec::new();
    loop {
        let texts = edited(kernel, &as_std140);
        let last = &texts[texts.len() - 1];
        let vertex = texts.first().filter(|_| texts.len() > 1);
        let build =
            Build::new(gpu, last, vertex.map(Rc::as_ref), LoopWatch::None).map_err(|error| {
                cannot_export(kernel.name(), "it", &format!("once flattened, {error}"))
            })?;
        if let Some((name, _)) = build.moved.first() {
            let reason = "its binding cannot be written in; give it one of its own";
            return Err(cannot_export(&kernel.place_of(name), &format!("`{name}`"), reason));
        }
        let blocks = &build.program.reflection().blocks;
        let Some(block) = blocks.iter().find(|block| has_moved_data(kernel, block)) else {
            return Ok((texts, build));
        };
        let name = block.name.split('[').next().unwrap_or_default().to_owned();
        if as_std140.contains(&name) {
            let reason = "its layout is this driver's own; declare it std430 or std140";
            return Err(cannot_export(&kernel.place_of(&name), &format!("`{name}`"), reason));
        }
        as_std140.push(name);
    }
}

/// Whether a block of the flattened program has other offsets than the project's data follows.
/// A block of uniforms that are set one by one has no such data.
fn has_moved_data(kernel: &UserKernel, block: &Block) -> bool {
    let resource = kernel.uses.iter().find(|it| it.name == block.name).map(|it| it.resource);
    let mut block_members =
        kernel.assignments.iter().flat_map(|assignment| &assignment.block_member);
    let differs = |own: &Block| Layout::of(own).members != Layout::of(block).members;
    !block_members.any(|(block_member, _)| Some(*block_member) == resource)
        && kernel.block(&block.name).is_some_and(differs)
}

fn edited(kernel: &UserKernel, as_std140: &[String]) -> Vec<Rc<ShaderText>> {
    let mut qualifiers = declarations::bindings(kernel);
    for block in &kernel.build.program.reflection().blocks {
        let Some((_, declared)) = kernel.declaration(&block.name) else { continue };
        let name = declared.name.clone();
        let is_listed = qualifiers.iter().any(|it| it.name == name && it.value.is_none());
        if declared.is_block() && Packing::stated(&declared.qualifiers).is_none() && !is_listed {
            let is_storage = matches!(block.slot, Slot::StorageBlock(_));
            let word = if is_storage && !as_std140.contains(&name) { "std430" } else { "std140" };
            qualifiers.push(Qualifier { name, word, value: None });
        }
    }
    let mut texts = vec![edited_stage(&kernel.text, &qualifiers)];
    if let Some(vertex) = &kernel.vertex {
        for input in kernel.build.program.vertex_inputs() {
            let name = input.name.split('[').next().unwrap_or_default().to_owned();
            qualifiers.push(Qualifier { name, word: "location", value: Some(input.location) });
        }
        texts.insert(0, edited_stage(vertex, &qualifiers));
    }
    texts
}

fn edited_stage(text: &Rc<ShaderText>, qualifiers: &[Qualifier]) -> Rc<ShaderText> {
    let mut edits =
        text.module.as_ref().map_or(Vec::new(), |it| declarations::edits(it, qualifiers));
    // Older versions lack `binding`.
    let first_line = text.source.text.lines().next().unwrap_or_default();
    let version: Vec<&str> = tokens(first_line).skip(2).collect();
    if !edits.is_empty() && version.first() < Some(&"430") && !version.contains(&"es") {
        edits.push((0..first_line.len(), "#version 430".to_owned()));
    }
    if text.source.text.matches("COMPUTELAB").count() == 1 {
        let start = text.source.text.find(OUR_MACRO);
        edits.extend(start.map(|start| (start..start + OUR_MACRO.len(), String::new())));
    }
    edits.extend(printf::removed(&text.source));
    edits.extend(mesa_barrier::guards(&text.source));
    text.edited(edits)
}

/// The source's text, with the comments that its files had and a heading for each include.
fn with_comments(source: &Source) -> String {
    // For each file, each line as it was written and as the loader took it.
    let mut originals: Vec<Vec<(&str, String)>> = Vec::new();
    for file in &source.files {
        let blanked = blank_comments(&file.text);
        originals.push(file.text.lines().zip(blanked.lines().map(str::to_owned)).collect());
    }

    let (mut lines, mut last_file): (Vec<String>, usize) = (Vec::new(), 0);
    for (index, code) in source.text.lines().map(str::trim_end).enumerate() {
        let Some((file, number)) = source.place(index + 1) else { continue };
        let file_index = source.files.iter().position(|it| std::ptr::eq(it, file)).unwrap_or(0);
        if file_index != std::mem::replace(&mut last_file, file_index) {
            let name = Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy();
            lines.extend([String::new(), format!("// ---- {}", plain_text(&name))]);
        }
        match originals[file_index].get(number.wrapping_sub(1)) {
            Some((original, _)) if code.is_empty() && original.trim_start().starts_with("//!") => {}
            Some((original, blanked)) if blanked.trim_end() == code => {
                lines.push((*original).to_owned())
            }
            // The line held only a `printf`, which was removed.
            _ if code.is_empty() => {}
            Some((original, _)) if number > 1 => {
                let comment = comments(original).last().map(|it| &original[it]);
                let comment = comment.filter(|it| it.starts_with("//"));
                lines.push(comment.map_or(code.to_owned(), |comment| format!("{code} {comment}")));
            }
            _ => lines.push(code.to_owned()),
        }
    }
    lines.dedup_by(|a, b| a.trim().is_empty() && b.trim().is_empty());
    let commented = lines.join("\n") + "\n";
    // An edit may have cut a comment of several lines in two.
    if code_lines(&blank_comments(&commented)) == code_lines(&source.text) && is_safe(&commented) {
        return commented;
    }
    source.text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn code_lines(text: &str) -> Vec<Vec<&str>> {
    let lines = text.lines().map(|line| tokens(line).collect::<Vec<&str>>());
    lines.filter(|line| !line.is_empty()).collect()
}

/// Whether the code is plain ASCII outside its comments, and the text has no zero byte.
fn is_safe(text: &str) -> bool {
    let in_comments: usize = comments(text).map(|it| odd_characters(&text[it])).sum();
    odd_characters(text) == in_comments && !text.contains('\0')
}

fn odd_characters(text: &str) -> usize {
    text.chars().filter(|it| !it.is_ascii_graphic() && !matches!(it, ' ' | '\t' | '\n')).count()
}
