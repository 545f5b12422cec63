//! Reading a shader and what it includes into one [`Source`].

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::conditions::Conditions;
use super::numbering::{Numbering, Placeholders};
use super::shader::{Origin, Shader};
use super::source::{Line, Source, SourceFile};
use super::text::{blank_comments, directive, joined_lines, tokens};
use super::{drafts, library, pinned, preprocessor};
use crate::{Error, Result, formats};

/// The most text in one shader, counting a file each time that it is included.
const MAX_SOURCE_BYTES: usize = 4 << 20;
const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 4096;

/// Extensions that computelab implements itself. They are removed, since a driver may reject them.
const PROVIDED_EXTENSIONS: [&str; 4] = [
    "GL_GOOGLE_include_directive",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_ARB_shading_language_include",
    "GL_EXT_debug_printf",
];

/// A shader file's text, or what the window's editor has put in its place.
pub(crate) fn read_file(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    match drafts::text(&name) {
        Some(draft) => Ok(draft),
        None => pinned::read(drafts::copy(&name).as_deref().unwrap_or(path)),
    }
}

/// A shader file's text, in whichever encoding it was saved.
pub(crate) fn read_saved_file(path: &Path) -> Result<String> {
    let file = path.metadata().map_err(|cause| Error::cannot("read", path, cause))?;
    if !file.is_file() {
        return Err(Error::cannot("read", path, "it is not a regular file"));
    }
    if file.len() > MAX_SOURCE_BYTES as u64 {
        let limit = MAX_SOURCE_BYTES >> 20;
        return Err(Error::cannot("read", path, format!("it is over the limit of {limit} MiB")));
    }
    formats::text::read(path)
}

fn too_large() -> Error {
    let limit = MAX_SOURCE_BYTES >> 20;
    Error::bad_input(format!("a shader and its includes are over the limit of {limit} MiB"))
}

pub(super) fn load(shader: &Shader, shader_folder: Option<&Path>) -> Result<Source> {
    let mut loader = Loader {
        shader,
        shader_folder,
        source: Source::default(),
        conditions: Conditions::default(),
        placeholders: Placeholders::default(),
        origins: Vec::new(),
        open: Vec::new(),
        once: HashSet::new(),
        version: None,
        includes: 0,
        bytes: 0,
    };
    let defines: Vec<String> =
        shader.defines.iter().map(|(name, value)| format!("{name} {value}")).collect();
    loader.bytes = defines.iter().map(String::len).sum();
    for definition in defines.iter() {
        loader.source.macros.define(definition);
    }
    let file = loader.file(&shader.origin)?;
    for path in &shader.preamble {
        let origin = Origin::File(path.clone());
        let file = loader.file(&origin)?;
        loader.append(file, &origin, Numbering::default())?;
    }
    loader.append(file, &shader.origin, Numbering::default())?;

    // GLSL ES allows nothing ahead of `#version`, not even a blank line.
    let (mut source, version) = (loader.source, loader.version);
    source.states_version = version.is_some();
    let (version, number) = version.unwrap_or(("#version 430".to_owned(), 1));
    let head = defines.iter().fold(version, |head, it| head + "\n#define " + it);
    source.insert_lines_from(0, &head, Line { file: 0, number, is_active: Some(true) });
    preprocessor::check(&source).map(|()| source)
}

struct Loader<'a> {
    shader: &'a Shader,
    shader_folder: Option<&'a Path>,
    source: Source,
    conditions: Conditions,
    placeholders: Placeholders,
    /// The canonical origin of each of the source's files, so that two paths to one file compare
    /// equal.
    origins: Vec<Origin>,
    /// The files being read, from the shader itself to the innermost include.
    open: Vec<usize>,
    /// The files that have said `#pragma once`.
    once: HashSet<usize>,
    version: Option<(String, usize)>,
    includes: usize,
    bytes: usize,
}

impl Loader<'_> {
    fn append(&mut self, file: usize, origin: &Origin, mut numbering: Numbering) -> Result<()> {
        let code = blank_comments(&self.source.files[file].text);
        self.open.push(file);
        for (number, text) in joined_lines(&code) {
            let text = self.expand_line_macros(&text, file, number, numbering.advance(number));
            let is_conditional =
                self.conditions.follow(&text, |it| self.source.macros.evaluate(it));
            let is_active = if is_conditional { None } else { self.conditions.is_line_active() };
            let line = Line { file, number, is_active };
            if let Some(argument) = include_argument(&text) {
                self.include(argument, origin, line, numbering.of_include())?;
            } else if let Some(arguments) = directive(&text, "line") {
                // `#line` affects only `__LINE__` and `__FILE__`. Messages name the real line.
                if is_active != Some(false) {
                    numbering.follow(arguments, &self.source.macros);
                }
            } else if self.handle_directive(&text, line) {
                self.source.push_line(&text, line);
            }
        }
        self.open.pop();
        Ok(())
    }

    /// `text` with `__LINE__` and `__FILE__` replaced by `values`, including uses through macros.
    fn expand_line_macros<'t>(
        &mut self,
        text: &'t str,
        file: usize,
        number: usize,
        values: [i64; 2],
    ) -> Cow<'t, str> {
        let line = Line { file, number, is_active: self.conditions.is_line_active() };
        if line.is_active != Some(false) {
            for directive in self.placeholders.directives_before(text, values, &self.source.macros)
            {
                self.handle_directive(&directive, line);
                self.source.push_line(&directive, line);
            }
        }
        self.placeholders.replace(text, values)
    }

    /// Handles `text` if it is a directive. Returns whether the line should be passed on to the
    /// driver.
    fn handle_directive(&mut self, text: &str, line: Line) -> bool {
        let mut words = tokens(text);
        if words.next() != Some("#") || line.is_active == Some(false) {
            return true;
        }
        let (keyword, name) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let macros = &mut self.source.macros;
        let is_certain = line.is_active.is_some();
        match keyword {
            "version" if line.file == 0 && self.version.is_none() => {
                self.version = Some((text.trim().to_owned(), line.number));
                return false;
            }
            "pragma" if name == "once" => {
                if is_certain {
                    self.once.insert(line.file);
                }
                return false;
            }
            // Godot starts a file with `#[compute]`, and marks where its own defines go.
            "version" | "[" | "VERSION_DEFINES" => return false,
            // Intel's driver rejects a quotation mark anywhere.
            "pragma" => return !text.contains('"'),
            "extension" => return !PROVIDED_EXTENSIONS.contains(&name),
            // The host's define wins over the file's.
            "define"
                if self.shader.defines.iter().any(|(given, _)| given == name)
                    && macros.is_defined(name) == Some(true) =>
            {
                return false;
            }
            "define" | "undef" if !is_certain => macros.mark_unknown(name),
            "define" => macros.define(directive(text, "define").unwrap_or("")),
            "undef" => macros.undefine(name),
            _ => {}
        }
        true
    }

    fn include(
        &mut self,
        argument: &str,
        includer: &Origin,
        line: Line,
        numbering: Numbering,
    ) -> Result<()> {
        if line.is_active == Some(false) {
            return Ok(());
        }
        let name = self.source.macros.expand(argument).concat();
        let name = if argument.starts_with(['"', '<']) { argument } else { &name };
        match self.open_include(&name.trim_matches(['"', '<', '>']).replace('\\', "/"), includer) {
            Ok((file, _)) if self.once.contains(&file) => Ok(()),
            Ok((file, origin)) => self.append(file, &origin, numbering),
            // Only the driver knows whether this line is active, so let it report the error.
            Err(error) if line.is_active.is_none() && self.is_within_limits() => {
                self.source
                    .push_line(&format!("#error {}", error.to_string().replace('`', "")), line);
                Ok(())
            }
            Err(error) => {
                Err(error.at(format!("{}:{}", self.source.files[line.file].name, line.number)))
            }
        }
    }

    /// Finds and reads an include, if that keeps within the limits.
    fn open_include(&mut self, name: &str, includer: &Origin) -> Result<(usize, Origin)> {
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return Err(Error::bad_input(format!("over the limit of {MAX_INCLUDES} includes")));
        }
        let origin = self.find(name, includer)?;
        let file = self.file(&origin)?;
        // A file may include itself once without a cycle: its include guard may hide all of it.
        let visits: Vec<usize> = (0..self.open.len()).filter(|&at| self.open[at] == file).collect();
        if let [first, second] = visits[..] {
            let chain = self.open[first..=second].iter().map(|&it| &*self.source.files[it].name);
            let chain = chain.collect::<Vec<&str>>().join(" -> ");
            return Err(Error::bad_input(format!("include cycle: {chain}")));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}");
            return Err(Error::bad_input(message));
        }
        Ok((file, origin))
    }

    fn is_within_limits(&self) -> bool {
        self.includes <= MAX_INCLUDES && self.bytes <= MAX_SOURCE_BYTES
    }

    /// Looks beside the including file, then in the include folders, then among the built-in files.
    fn find(&self, name: &str, includer: &Origin) -> Result<Origin> {
        let beside = match includer {
            Origin::File(path) if name.starts_with("res://") => in_godot_project(path, name),
            Origin::BuiltIn(path) => Some(Origin::BuiltIn(sibling(path, name))),
            Origin::File(path) => Some(Origin::File(path.with_file_name(name))),
            Origin::Text { .. } => None,
        };
        // `ARB_shading_language_include` starts its names with a slash.
        let in_folders = (self.shader.include_folders.iter())
            .map(|folder| Origin::File(folder.join(name.trim_start_matches('/'))));
        let mut candidates =
            beside.into_iter().chain(in_folders).chain([Origin::BuiltIn(name.to_owned())]);
        let missing = || Error::bad_input(format!("cannot find the include `{name}`"));
        candidates.find(|candidate| self.exists(candidate)).ok_or_else(missing)
    }

    /// The index of `origin` among the source's files. Each is read once.
    fn file(&mut self, origin: &Origin) -> Result<usize> {
        let real_path = self.on_disk(origin).and_then(|path| path.canonicalize().ok());
        let real = real_path.map_or_else(|| origin.clone(), Origin::File);
        let index = self.origins.iter().position(|it| *it == real).unwrap_or(self.origins.len());
        if index == self.origins.len() {
            self.source.files.push(self.read(origin)?);
            self.origins.push(real);
        }
        if !self.once.contains(&index) {
            self.bytes += self.source.files[index].text.len();
        }
        if self.bytes > MAX_SOURCE_BYTES { Err(too_large()) } else { Ok(index) }
    }

    fn exists(&self, origin: &Origin) -> bool {
        self.on_disk(origin).is_some_and(|path| path.is_file())
            || matches!(origin, Origin::BuiltIn(name) if library::embedded(name).is_some())
    }

    fn on_disk(&self, origin: &Origin) -> Option<PathBuf> {
        match origin {
            Origin::BuiltIn(name) => Some(self.shader_folder?.join(name)).filter(|p| p.is_file()),
            Origin::File(path) => Some(path.clone()),
            Origin::Text { .. } => None,
        }
    }

    fn read(&self, origin: &Origin) -> Result<SourceFile> {
        let name = match origin {
            Origin::BuiltIn(name) => format!("shaders/{name}"),
            Origin::File(path) => path.display().to_string(),
            Origin::Text { name, .. } => name.clone(),
        };
        let path = drafts::copy(&name).or_else(|| self.on_disk(origin));
        if let Some(text) = drafts::text(&name) {
            return Ok(SourceFile { name, path, text });
        }
        let text = match (&path, origin) {
            (Some(path), _) => pinned::read(path)?,
            (None, Origin::Text { text, .. }) => text.clone(),
            (None, _) => library::embedded(name.trim_start_matches("shaders/"))
                .ok_or_else(|| Error::bad_input(format!("{name} is not built in")))?
                .to_owned(),
        };
        Ok(SourceFile { name, path, text })
    }
}

/// What follows `#include`, or `#pragma include`.
fn include_argument(line: &str) -> Option<&str> {
    let pragma = directive(line, "pragma").filter(|rest| tokens(rest).next() == Some("include"));
    let pragma = pragma.map(|rest| rest["include".len()..].trim_matches([' ', '(', ')']));
    pragma.or_else(|| directive(line, "include"))
}

/// Godot's `res://` is the folder that holds project.godot.
fn in_godot_project(includer: &Path, name: &str) -> Option<Origin> {
    let includer = std::path::absolute(includer).ok()?;
    let root = includer.ancestors().find(|folder| folder.join("project.godot").is_file())?;
    Some(Origin::File(root.join(name.trim_start_matches("res://"))))
}

/// The path of `name` relative to the built-in file `path`, with forward slashes on every system.
fn sibling(path: &str, name: &str) -> String {
    let mut parts: Vec<&str> = path.split('/').collect();
    parts.pop();
    for part in Path::new(name).components() {
        match part {
            Component::ParentDir => drop(parts.pop()),
            Component::Normal(part) => parts.extend(part.to_str()),
            _ => {}
        }
    }
    parts.join("/")
}
