//! What each action does.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Session;
use super::start::StartReason;
use crate::formats::picture;
use crate::lab::{Launch, View};
use crate::window::action::Action;
use crate::window::files;
use crate::window::pace::Pace;
use crate::window::recording::Recording;
use crate::window::timings::Rates;
use crate::{Error, Result};

impl Session<'_> {
    /// If the action fails, the error is shown and the demo goes on as it was.
    pub(in crate::window) fn act(&mut self, action: Action) {
        if let Err(error) = self.try_act(action) {
            self.messages.show_error(&error);
        }
    }

    fn try_act(&mut self, action: Action) -> Result<()> {
        let launch = self.launch().clone();
        match action {
            Action::TogglePause => {
                self.is_paused = !self.is_paused;
                self.needs_drawing = true;
                self.reset_pace();
            }
            Action::Step => {
                self.is_paused = true;
                self.needs_drawing = true;
                self.step(false)?;
                self.draw(true)?;
            }
            Action::Restart => self.start(launch, StartReason::Choice)?,
            Action::ToggleLesson => {
                self.shows_lesson = !self.shows_lesson;
                self.needs_drawing = true;
            }
            Action::ToggleBarrier(barrier) => self.toggle_barrier(barrier)?,
            Action::Lesson(request) => self.act_in_lesson(request)?,
            Action::ToggleGallery => {
                self.shows_gallery = !self.shows_gallery;
                self.menu.find_attempts();
                self.reset_pace();
            }
            Action::ToggleRecording => self.toggle_recording()?,
            Action::TogglePanels => self.needs_drawing = true,
            Action::ToggleInspector => {
                self.inspector.is_open = !self.inspector.is_open;
                self.needs_drawing = true;
            }
            Action::ToggleFindings => {
                if let Some(check) = &mut self.findings {
                    check.wants_open = Some(!check.is_open());
                }
            }
            Action::ShowBuffer(table, line) => {
                self.inspector.chosen = table;
                self.inspector.first_line = line;
                self.needs_drawing = true;
            }
            Action::ResetView => {
                self.set_picture_input(
                    self.player.frame.size,
                    View::default(),
                    self.player.frame.pointer,
                );
            }
            Action::Click(pixel) => {
                if let Some((name, value)) = self.player.click(pixel)? {
                    self.set(launch, name, Some(value))?;
                }
            }
            Action::Choose(row) => self.choose(row)?,
            Action::Browse(offset) => self.choose(self.menu.neighbour(offset))?,
            Action::Set(name, value) => self.set(launch, name, value)?,
            Action::Seed(text) => {
                let seed = text.trim().parse().map_err(|_| {
                    let takes = format!("a whole number from 0 to {}", u32::MAX);
                    Error::bad_input(format!("the seed cannot be `{text}`; it takes {takes}"))
                })?;
                self.start(Launch { seed, ..launch }, StartReason::Setting)?;
            }
            Action::Open(path) => {
                self.shows_gallery = false;
                let opened = (self.options.open_file)(&path, &launch)?;
                self.start(files::recognise_exercise(opened), StartReason::Choice)?
            }
            Action::CloseInput => self.start(
                Launch { input: None, more_inputs: Vec::new(), ..launch },
                StartReason::Setting,
            )?,
            Action::Screenshot => {
                let path = self.fresh_name("png");
                self.player.draw()?;
                let shown = self.player.target().read_picture()?;
                picture::write_png_in(&self.player.color_space, &path, &shown)?;
                self.messages.wrote(&path);
            }
            Action::Save(extension) => self.save(&self.fresh_name(extension))?,
            Action::DismissError => self.messages.error = None,
            Action::Quit => {
                self.asks_about_edits = self.editor.edited().next().is_some();
                self.has_quit = !self.asks_about_edits;
            }
            Action::SaveAndQuit => {
                self.asks_about_edits = false;
                self.save_all()?;
                self.has_quit = true;
            }
            Action::DiscardAndQuit => self.has_quit = true,
            Action::CancelQuit => self.asks_about_edits = false,
            // These concern the window, not the demo.
            Action::ToggleFullScreen | Action::CopyCommandLine | Action::Copy(_) => {}
        }
        Ok(())
    }

    /// The time spent in a pause or in the gallery must not count as slow frames.
    fn reset_pace(&mut self) {
        self.pace = Pace::default();
        self.timings.rates = Rates::default();
    }

    fn toggle_recording(&mut self) -> Result<()> {
        if let Some(recording) = &mut self.recording {
            return self.gpu.observe(|| recording.stop());
        }
        let path = self.fresh_name("gif");
        self.recording = Some(self.gpu.observe(|| Recording::start(path, self.player.target()))?);
        self.messages.show_notice("recording; F9 stops it".to_owned());
        Ok(())
    }

    fn choose(&mut self, row: usize) -> Result<()> {
        let is_from_gallery = std::mem::take(&mut self.shows_gallery);
        let launch = self.menu.visit(row)?;
        self.start(launch, StartReason::Choice)?;
        self.is_paused &= !is_from_gallery;
        self.messages.hint = is_from_gallery.then(Instant::now);
        Ok(())
    }

    fn set(&mut self, mut launch: Launch, name: String, value: Option<String>) -> Result<()> {
        let is_live = self.player.frame.params.iter().any(|(it, _)| it.name == name && it.live);
        launch.settings.retain(|(known, _)| *known != name);
        launch.settings.extend(value.map(|value| (name, value)));
        if !is_live {
            return self.start(launch, StartReason::Setting);
        }
        self.player.retune(&launch.settings)?;
        self.menu.play(launch);
        self.has_unseen_input = true;
        self.repaint_paused_shader()?;
        // This clears the error of a refused value, but not that of a broken save.
        self.needs_drawing = true;
        self.messages.error = self.reloader.error().map(Error::to_string);
        Ok(())
    }

    fn fresh_name(&self, extension: &str) -> PathBuf {
        let name = self.launch().recipe.name();
        files::fresh_name(Path::new(""), name, extension, self.options.save.as_deref())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.launch().recipe.check_save(path)?;
        self.player.draw()?;
        self.player.save(path)?;
        self.messages.wrote(path);
        Ok(())
    }
}
