//! One version of each file for a whole reload.
//!
//! A reload reads a file several times: for its options, and for each kernel that includes it. A
//! save between two of those reads would leave some kernels with the old text, while the window,
//! which watches for changes from the last text read, would see nothing more to do.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::read_saved_file;
use crate::Result;

thread_local! {
    static TEXTS: RefCell<Option<HashMap<PathBuf, String>>> = RefCell::default();
}

/// While this is alive, the loader gives each file the text that it had when it was first read.
pub(crate) struct PinnedFiles(());

impl PinnedFiles {
    pub(crate) fn new() -> Self {
        TEXTS.set(Some(HashMap::new()));
        Self(())
    }
}

impl Drop for PinnedFiles {
    fn drop(&mut self) {
        TEXTS.set(None);
    }
}

pub(super) fn read(path: &Path) -> Result<String> {
    TEXTS.with_borrow_mut(|texts| {
        // Two kernels may reach one file by different paths.
        let Some((texts, real_path)) = texts.as_mut().zip(path.canonicalize().ok()) else {
            return read_saved_file(path);
        };
        if let Some(text) = texts.get(&real_path) {
            return Ok(text.clone());
        }
        let text = read_saved_file(path)?;
        texts.insert(real_path, text.clone());
        Ok(text)
    })
}
