//! Shader text, with no OpenGL: loading, includes, line tables, diagnostics and the parser.

mod access;
pub(crate) mod code;
mod conditions;
pub(crate) mod drafts;
pub(crate) mod library;
mod loader;
pub(crate) mod log;
mod macros;
mod nesting;
mod numbering;
mod pinned;
mod preprocessor;
mod shader;
mod source;
pub(crate) mod syntax;
pub(crate) mod text;

pub use access::Access;
pub(crate) use loader::{read_file, read_saved_file};
pub(crate) use pinned::PinnedFiles;
pub use shader::Shader;
pub(crate) use source::{Edit, Source, SourceFile};

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
