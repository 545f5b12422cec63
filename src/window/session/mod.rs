//! What is playing, and how it advances. Nothing here knows winit or egui.

mod actions;
mod lesson_actions;
mod start;

use std::time::Instant;

use glam::UVec2;

use super::call_list::CallList;
use super::editor::Editor;
use super::findings::BackgroundCheck;
use super::inspector::Inspector;
use super::menu::Menu;
use super::messages::Messages;
use super::pace::Pace;
use super::reader::Reader;
use super::recording::Recording;
use super::reload::Reloader;
use super::timings::Timings;
use super::{WindowOptions, files, watch};
use crate::error::ErrorKind;
use crate::gl::{Fence, Gpu, GpuOptions, Programs};
use crate::lab::{Launch, Player, Pointer, Readout, View};
use crate::user_shader::ShaderDemo;
use crate::{Error, Result};

pub(super) struct Session<'a> {
    options: &'a WindowOptions<'a>,
    gpu: Gpu,
    player: Player,
    programs: Programs,
    pace: Pace,
    is_paused: bool,
    /// The picture no longer shows the demo's state.
    needs_drawing: bool,
    /// A setting or the view has changed, or the mouse has been dragged, since the last step.
    has_unseen_input: bool,
    /// A paused demo has been drawn once more at rest, since some draw coarsely while they move.
    has_settled: bool,
    /// The end of the last frame's commands.
    in_flight: Option<Fence>,
    /// False while the window waits for a shader that was broken from the start.
    has_started: bool,
    /// A new start ends such a pause.
    is_paused_by_error: bool,
    reloader: Reloader,
    /// Settings whose uniform an edit has removed. They apply again if it comes back.
    unused_settings: Vec<(String, String)>,
    /// Goes up with every start.
    pub(super) run_number: u64,
    pub(super) shows_lesson: bool,
    /// The gallery covers the window, and the demo waits behind it.
    pub(super) shows_gallery: bool,
    /// The user has asked to quit, and there are edits that would be lost.
    pub(super) asks_about_edits: bool,
    pub(super) has_quit: bool,
    pub(super) recording: Option<Recording>,
    pub(super) reader: Reader,
    pub(super) editor: Editor,
    pub(super) calls: CallList,
    pub(super) inspector: Inspector,
    /// The sanitizer's look at a user's shader.
    pub(super) findings: Option<BackgroundCheck>,
    pub(super) menu: Menu,
    pub(super) readout: Readout,
    pub(super) timings: Timings,
    pub(super) messages: Messages,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        gpu: &Gpu,
        options: &'a WindowOptions<'a>,
        size: UVec2,
        reloader: Reloader,
    ) -> Result<Self> {
        let mut editor = Editor::default();
        // A folder of the user's own takes the copies. A checkout's shaders are never written.
        let folder = options.gpu_options.shader_folder.clone();
        editor.copy_folder = folder.filter(|folder| !watch::is_checkout(&folder.join("..")));
        let mut session = Self {
            options,
            gpu: gpu.clone(),
            player: Player::start(gpu, &start::blank(size))?,
            programs: Programs::default(),
            pace: Pace::default(),
            is_paused: false,
            needs_drawing: true,
            has_unseen_input: false,
            has_settled: false,
            in_flight: None,
            menu: Menu::new(options.demos, files::recognise_exercise(options.launch.clone())),
            readout: Readout::default(),
            has_started: false,
            is_paused_by_error: false,
            reloader,
            unused_settings: Vec::new(),
            run_number: 0,
            shows_lesson: false,
            shows_gallery: false,
            asks_about_edits: false,
            has_quit: false,
            recording: None,
            reader: Reader::default(),
            editor,
            calls: CallList::new(options.gpu_options.skipped_barriers.clone()),
            inspector: Inspector::default(),
            findings: None,
            timings: Timings::default(),
            messages: Messages::default(),
        };
        session.open().map(|()| session)
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(super) fn player(&self) -> &Player {
        &self.player
    }

    pub(super) fn launch(&self) -> &Launch {
        self.menu.launch()
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// A line of `Gesture: effect` for each thing that the mouse does in what is playing.
    pub(super) fn mouse_help(&self) -> String {
        match self.player.demo::<ShaderDemo>() {
            Some(shader) => shader.mouse(),
            None => self.launch().recipe.mouse().to_owned(),
        }
    }

    pub(super) fn command_line(&self) -> String {
        let given = self.options.gpu_options.clone();
        let shader_folder = self.editor.copy_folder.clone().or(given.shader_folder);
        let options = GpuOptions { shader_folder, ..given };
        files::command_line(self.launch(), self.player.frame.size, &options)
    }

    pub(super) fn next_step(&self) -> Option<Instant> {
        // An exercise's picture stands still, though a script may be counting its frames.
        let is_still = self.attempt().is_some() && self.options.frames.is_none();
        (!self.is_paused && self.has_started && !self.shows_gallery && !is_still)
            .then(|| self.pace.next_step(Instant::now()))
    }

    pub(super) fn has_run_its_frames(&self) -> bool {
        self.frames_left() == 0 && !self.needs_drawing
    }

    pub(super) fn notice_input(&mut self) {
        self.pace.notice_input(Instant::now());
    }

    /// Tells the demo how large its picture is, and what the mouse is doing there.
    pub(super) fn set_picture_input(&mut self, size: UVec2, view: View, pointer: Option<Pointer>) {
        let frame = &mut self.player.frame;
        // A running demo will see the pointer at its next step, which is soon enough.
        self.needs_drawing |= self.is_paused && frame.pointer != pointer;
        // A slow device may take no step between a press and its release.
        let is_pressed = |pointer: Option<Pointer>| pointer.is_some_and(|it| it.pressed);
        self.needs_drawing |= is_pressed(frame.pointer) != is_pressed(pointer);
        self.needs_drawing |= (frame.size, frame.view) != (size, view);
        let is_dragging = is_pressed(frame.pointer) || is_pressed(pointer);
        self.has_unseen_input |= frame.view != view || (is_dragging && frame.pointer != pointer);
        frame.size = size;
        frame.view = view;
        frame.pointer = pointer;
    }

    /// The window itself has changed size, and not just the room that the panels leave.
    pub(super) fn notice_resize(&mut self) {
        if let Some(shader) = self.player.demo_mut::<ShaderDemo>() {
            shader.may_restart = true;
        }
    }

    pub(super) fn set_keys(&mut self, held: Vec<u8>, pressed: &[u8]) {
        self.player.frame.keys.update(held, pressed);
    }

    /// Takes the steps that are due and draws, if there is anything new to draw. Returns whether
    /// there was. A demo that fails is paused with its error on show.
    pub(super) fn advance(&mut self, shows_panels: bool) -> Result<bool> {
        if let Some(recording) = self.recording.take_if(|it| it.is_finished()) {
            match recording.finish() {
                Ok(path) => self.messages.wrote(&path),
                Err(error) => self.messages.show_error(&error),
            }
        }
        if self.shows_gallery {
            self.check_next_attempt();
        }
        // Staying one frame ahead of the GPU, and no more, keeps the mouse from lagging.
        if let Some(fence) = self.in_flight.take() {
            fence.wait();
        }
        self.gpu.time_passes(shows_panels);
        let started = Instant::now();
        let due = if self.next_step().is_some() { self.pace.steps_due(started) } else { 0 };
        let due = due.min(self.frames_left());
        if due == 0 && !self.needs_drawing && (self.has_settled || !self.is_paused) {
            return Ok(false);
        }
        self.has_settled = due == 0 && !self.needs_drawing;
        let played = self.play(due, started);
        self.needs_drawing = false;
        if !shows_panels && !self.inspector.is_open {
            self.readout.at_pointer.clear();
        }
        self.messages.report_hazards(self.gpu.take_hazards(), &self.calls);
        self.note_compiled_files();
        match played {
            Ok(steps) => self.timings.record(Instant::now(), steps, self.gpu.end_timed_frame()),
            // A script cannot fix an error, and a lost device cannot show one.
            Err(error) if self.options.frames.is_some() => return Err(error),
            Err(error) if error.exit_status() == ErrorKind::NoOpenGl as u8 => return Err(error),
            Err(error) => self.pause_on_error(&error),
        }
        Ok(true)
    }

    /// Writes `--save`, and gives the exit status.
    pub(super) fn finish(&mut self) -> Result<u8> {
        if let Some(recording) = self.recording.take() {
            self.messages.wrote(&self.gpu.observe(|| recording.finish())?);
        }
        if !self.has_started {
            return Ok(ErrorKind::CheckFailed as u8);
        }
        if self.options.frames.is_some() {
            self.player.finish()?;
        }
        if let Some(path) = &self.options.save {
            self.save(&files::save_path(path, &self.options.launch, self.launch()))?;
        }
        self.messages.report_hazards(self.gpu.take_hazards(), &self.calls);
        Ok(u8::from(self.messages.has_seen_a_hazard))
    }

    /// Pauses on an error, until a new start.
    fn pause_on_error(&mut self, error: &Error) {
        self.messages.show_error(error);
        self.is_paused_by_error |= !self.is_paused;
        self.is_paused = true;
    }

    fn frames_left(&self) -> u32 {
        self.options.frames.map_or(u32::MAX, |last| last.saturating_sub(self.player.frame.index))
    }

    /// Returns how many of the `due` steps there was time for.
    fn play(&mut self, due: u32, started: Instant) -> Result<u32> {
        let mut steps = 0;
        while steps < due && self.pace.has_time_after(steps, started.elapsed()) {
            self.step(true)?;
            steps += 1;
            if due > 1 {
                // Commands return at once, so only a wait tells what a step really costs.
                self.gpu.observe(|| self.gpu.fence_sync().map(|fence| fence.wait()))?;
            }
        }
        self.repaint_paused_shader()?;
        self.draw(steps > 0)?;
        self.record(steps)?;
        self.in_flight = Some(self.gpu.fence_sync()?);
        if steps > 0 {
            self.pace.record_work(started, Instant::now());
        }
        Ok(steps)
    }

    /// A compute pass sees the settings, the view and the mouse only when it runs.
    fn repaint_paused_shader(&mut self) -> Result<()> {
        let has_new_input = std::mem::take(&mut self.has_unseen_input);
        if !self.is_paused {
            return Ok(());
        }
        let frame = self.player.frame.clone();
        match self.player.demo_mut::<ShaderDemo>() {
            Some(shader) => shader.repaint(&self.gpu, &frame, has_new_input),
            None => Ok(()),
        }
    }

    fn step(&mut self, is_playing: bool) -> Result<()> {
        self.player.frame.is_playing = is_playing;
        self.has_unseen_input = false;
        self.programs.collect(&self.gpu);
        self.programs.begin_step();
        self.calls.start_trace(&self.gpu, self.shows_lesson);
        let stepped = self.player.step();
        self.calls.end_step(&self.gpu);
        stepped
    }

    /// Draws, and gathers what the panels show of this frame.
    fn draw(&mut self, has_stepped: bool) -> Result<()> {
        self.calls.start_trace(&self.gpu, self.shows_lesson);
        let drawn = self.player.draw();
        self.calls.end_frame(&self.gpu, has_stepped);
        drawn?;
        if let Some(check) = &mut self.findings {
            check.end_frame(&self.player)?;
        }
        self.readout = self.player.readout()?;
        self.inspector.update(&self.gpu, &self.player, &mut self.readout)
    }

    fn record(&mut self, steps: u32) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        // A paused demo is drawn again when its view moves, which is worth a frame too.
        let steps = if self.is_paused && !self.has_settled { 2 } else { steps };
        self.gpu.observe(|| recording.add(self.player.target(), steps))
    }
}
