//! Starting demos, and starting them again when a shader is saved.
//!
//! The new demo is created before the old one is dropped, so the old one plays on if that fails.

use std::rc::Rc;
use std::time::Instant;

use super::Session;
use crate::gl::Programs;
use crate::glsl::PinnedFiles;
use crate::lab::{Frame, Launch, Player, Recipe, View};
use crate::user_shader::ShaderDemo;
use crate::window::findings::BackgroundCheck;
use crate::window::menu::Kind;
use crate::window::pace::Pace;
use crate::window::reload::BLANK;
use crate::window::timings::Timings;
use crate::{Result, console};

/// Why a demo is started.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StartReason {
    /// The window has just opened.
    Opening,
    /// The user has chosen it, or restarted it.
    Choice,
    /// A setting has changed. If that is refused, it is forgotten.
    Setting,
    /// A shader was saved, so the clock goes on, and a user's shader keeps its state.
    Save,
    /// The same for an edit that is run without saving. If it fails, it is not retried.
    Draft,
    /// A barrier has been switched off. The list with its switch stays.
    Switch,
}

impl Session<'_> {
    pub(in crate::window) fn next_file_check(&self) -> Option<Instant> {
        self.reloader.next_check()
    }

    /// Reloads if a shader has been saved. Returns whether there is anything new to show.
    pub(in crate::window) fn reload_changed_files(&mut self) -> bool {
        if !self.reloader.is_due(Instant::now()) {
            return false;
        }
        let known = self.reloader.error().cloned();
        let started = Instant::now();
        let outcome = match self.reloader.pending_launch().cloned() {
            Some(launch) => self.start(launch, StartReason::Choice),
            None => self.start(self.launch().clone(), StartReason::Save),
        };
        match outcome {
            Ok(()) => {
                let name = self.launch().recipe.name();
                let time = started.elapsed().as_millis();
                self.messages.announce(format!("reloaded {name} in {time} ms"));
            }
            // An error that has been dismissed stays dismissed.
            Err(error) if known.as_ref() == Some(&error) => return false,
            Err(error) => self.messages.show_error(&error),
        }
        true
    }

    /// Starts the first demo. A broken shader is shown and waited for; bad usage is an error.
    pub(super) fn open(&mut self) -> Result<()> {
        let launch = self.launch().clone();
        // Someone who gives options does not need the hint.
        let is_plain =
            launch.settings.is_empty() && launch.size.is_none() && launch.input.is_none();
        self.begin_lesson();
        let Err(error) = self.start(launch, StartReason::Opening) else {
            self.messages.hint = (is_plain && self.options.frames.is_none()).then(Instant::now);
            return Ok(());
        };
        let is_broken = error.is_failed_check() || (self.options.is_broken_shader)(&self.gpu);
        if !is_broken || self.options.frames.is_some() {
            return Err(error);
        }
        self.messages.show_error(&error);
        Ok(())
    }

    pub(super) fn start(&mut self, launch: Launch, reason: StartReason) -> Result<()> {
        let started = Instant::now();
        let _files = PinnedFiles::new();
        let is_playing = self.menu.is_playing(&launch);
        self.messages.report_hazards(self.gpu.take_hazards(), &self.calls);
        self.programs.collect(&self.gpu);
        let outcome = match self.relink(&launch, reason) {
            Ok(true) => return Ok(()),
            Ok(false) => self.replace(launch.clone(), reason),
            Err(error) => Err(error),
        };
        let mut programs = Programs::default();
        programs.collect(&self.gpu);
        if outcome.is_ok() {
            self.programs = programs;
        }
        if let Err(error) = &outcome {
            let files = self.editor.note_compiled(self.gpu.take_compiled_files());
            if launch.recipe.is_user_shader() {
                self.list_target(&launch);
            }
            self.gpu.take_hazards();
            let should_retry = error.is_failed_check() || self.is_user_file(&launch);
            if should_retry && !matches!(reason, StartReason::Setting | StartReason::Draft) {
                self.reloader.record_failure(
                    (!is_playing).then_some(launch),
                    error,
                    &files,
                    started,
                );
            }
        }
        outcome
    }

    /// Passes the files that were just compiled to the editor and to the reloader.
    pub(super) fn note_compiled_files(&mut self) {
        let files = self.editor.note_compiled(self.gpu.take_compiled_files());
        self.reloader.watch_files(&files);
    }

    /// Gives a simulation its edited shaders as it runs. False if it has to start again.
    fn relink(&mut self, launch: &Launch, reason: StartReason) -> Result<bool> {
        let keeps_state =
            matches!(&self.menu.playing().kind, Kind::Demo(demo) if demo.outlives_edits);
        let is_same = self.menu.is_playing(launch) && launch.settings == self.launch().settings;
        let is_edit = is_same && matches!(reason, StartReason::Save | StartReason::Draft);
        // After an error its state cannot be trusted.
        if !keeps_state
            || !is_edit
            || self.is_paused_by_error
            || !self.programs.relink(&self.gpu)?
        {
            return Ok(false);
        }
        self.reloader.forget_failure();
        self.note_compiled_files();
        self.needs_drawing = true;
        self.messages.error = None;
        Ok(true)
    }

    fn replace(&mut self, mut launch: Launch, reason: StartReason) -> Result<()> {
        let Frame { size, view, index, pointer, .. } = self.player.frame;
        let is_same = self.menu.is_playing(&launch) && self.launch().input == launch.input;
        let is_edit = is_same && matches!(reason, StartReason::Save | StartReason::Draft);
        if !is_same {
            self.calls.reset_switches(&self.gpu, self.options.gpu_options.skipped_barriers.clone());
            self.inspector.reset();
        }
        // An edit may take a uniform away, and the next bring it back, so the settings of a user's
        // shader are tried one by one. The command line's have to be right.
        let mut to_try = if is_same { self.unused_settings.clone() } else { Vec::new() };
        if reason != StartReason::Opening && self.is_user_file(&launch) {
            to_try.append(&mut launch.settings);
        }
        let in_window = Launch { size: Some(size), in_window: true, ..launch.clone() };
        let mut player = Player::start(&self.gpu, &in_window)?;
        let (taken, unused): (Vec<_>, Vec<_>) =
            to_try.into_iter().partition(|it| player.retune(std::slice::from_ref(it)).is_ok());
        launch.settings.extend(taken);
        player.retune(&launch.settings)?;

        player.frame.view = if is_same { view } else { View::default() };
        player.frame.index = if is_edit { index } else { 0 };
        player.frame.pointer = pointer;
        if is_edit {
            player.keep_from(&self.player);
        }
        // A demo has started once it has drawn. The panels then have its readout at once.
        self.findings.take_if(|check| check.is_watching());
        let check = BackgroundCheck::start(&self.gpu, &player);
        let frame = player.frame.clone();
        let shaders = player.demo_mut::<ShaderDemo>().zip(self.player.demo_mut::<ShaderDemo>());
        let drawn = match shaders.filter(|_| is_edit) {
            // The old one gives up its buffers here, so there is no way back to it.
            Some((new, old)) => {
                new.continue_from(old, &self.gpu, &frame).and_then(|()| player.draw())
            }
            None => Ok(player.draw()?),
        };
        // A failed `assert` is reported with the readout. It pauses the new shader.
        let fault = match drawn.and_then(|()| player.readout()) {
            Ok(readout) => {
                self.readout = readout;
                None
            }
            Err(error) if launch.recipe.is_user_shader() && self.options.frames.is_none() => {
                Some(error)
            }
            Err(error) => return Err(error),
        };
        self.findings = check;

        let is_new = |note: &&String| !is_edit || !self.player.notes.contains(note);
        let name = launch.recipe.name();
        for note in player.notes.iter().filter(is_new) {
            console::say(format!("{name}: {note}"));
        }
        self.player = player;
        self.unused_settings = unused;
        self.has_started = true;
        self.run_number += 1;
        let is_another = !self.menu.is_playing(&launch);
        self.menu.play(launch);
        if is_another {
            self.begin_lesson();
        }
        self.editor.begin_run();
        if let Some(attempt) = self.attempt() {
            let name = attempt.exercise.name;
            let failure = attempt.verdict.failure_without_advice();
            console::say(format!("{name}: {}", failure.as_deref().unwrap_or("solved")));
            self.menu.set_solved(failure.is_none());
        }
        self.pace = Pace::default();
        self.timings = Timings::default();
        self.messages.error = None;
        self.messages.hazards.clear();
        self.reloader.reset();
        if reason != StartReason::Switch {
            self.calls.clear();
        }
        self.note_compiled_files();
        self.needs_drawing = true;
        self.is_paused &= !std::mem::take(&mut self.is_paused_by_error);
        if let Some(error) = fault {
            self.pause_on_error(&error);
        }
        Ok(())
    }

    fn is_user_file(&self, launch: &Launch) -> bool {
        self.options.demos.iter().all(|demo| demo.arguments() != launch.recipe.arguments())
    }
}

/// A black picture, for the session to start from.
pub(super) fn blank(size: glam::UVec2) -> Launch {
    Launch { size: Some(size), ..Launch::new(Rc::new(BLANK)) }
}
