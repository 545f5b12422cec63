//! The running shader, as the window and the headless mode see it.

use std::path::PathBuf;
use std::rc::Rc;

use glam::UVec2;

use super::debug::{Fault, SiteKind};
use super::dump::Dump;
use super::show::Display;
use super::uniforms::{Feed, Inputs};
use super::{Machine, Options, Project, UserShader, assumed, verify};
use crate::gl::Gpu;
use crate::lab::{Check, Demo, Frame, Metrics, OrbitCamera, Readout, Setup};
use crate::{Error, Result, console};

const LINES_KEPT: usize = 4096;

pub(crate) struct ShaderDemo {
    pub(crate) machine: Machine,
    pub(crate) display: Display,
    dumps: Vec<Dump>,
    /// The path and options, kept for reloading when a specialisation constant changes.
    target: (PathBuf, Options),
    /// Images with no stated size are recreated when the picture's size changes.
    follows_picture: bool,
    /// Set when the user resizes the window, which may restart the run if its state cannot be kept.
    pub(crate) may_restart: bool,
    /// A picture size that the images were not resized to, because that would have lost their
    /// state.
    skipped_size: Option<UVec2>,
    /// The set-up passes are put off until the first frame, which supplies the uniforms' values.
    is_set_up: bool,
    print: fn(String),
    /// The latest lines that were printed, for the window.
    pub(crate) log: Vec<String>,
    /// How many of the `assert`s have been reported as failed.
    failures: usize,
}

impl ShaderDemo {
    pub(super) fn new(
        gpu: &Gpu,
        project: Rc<Project>,
        setup: &mut Setup,
        dumps: Vec<Dump>,
        recipe: &UserShader,
    ) -> Result<Self> {
        let display = Display::new(gpu, &project)?;
        let size_of = |at: usize| Some(project.resources[at].image()?.size?.truncate());
        // A filter's output is as large as its input image. Shadertoy channels and a mesh's
        // textures do not count as inputs.
        let mut draws = project.kernels.iter().flat_map(|kernel| &kernel.draw);
        let has_geometry = draws.any(|draw| !draw.is_full_screen);
        let is_input = |&at: &usize| {
            let resource = &project.resources[at];
            let mut uses = project.kernels.iter().filter_map(|kernel| kernel.usage(at));
            let is_channel = uses.any(|usage| usage.name.starts_with("iChannel"));
            let is_texture = resource.image().is_some_and(|it| {
                it.is_keyboard || it.shape.starts_with("Cube") && it.format.is_none()
            });
            resource.is_filled() && !is_channel && !is_texture && !has_geometry
        };
        let input = (0..project.resources.len())
            .filter(is_input)
            .filter_map(size_of)
            .max_by_key(|it| it.element_product());
        let stated: Option<UVec2> =
            project.options.size.or(project.shown.and_then(size_of)).or(input);
        let follows_picture =
            setup.in_window && (stated.is_none() || recipe.options.size.is_some());
        let size = stated.filter(|_| !follows_picture).unwrap_or(setup.size);
        if !setup.in_window {
            setup.size = size;
        }
        setup.frames = project.options.frames.unwrap_or(1);
        setup.notes.extend(project.notes.iter().cloned());
        let machine =
            Machine::new(gpu, &project, size, Inputs { seed: setup.seed, ..Inputs::default() })?;
        Ok(Self {
            machine,
            display,
            dumps,
            target: (recipe.path.clone(), recipe.options.clone()),
            follows_picture,
            may_restart: false,
            skipped_size: None,
            is_set_up: false,
            print: recipe.print,
            log: Vec::new(),
            failures: 0,
        })
    }

    /// Takes over the state of `old` after a reload, unless a set-up shader was edited.
    pub(crate) fn continue_from(&mut self, old: &mut Self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        self.specialise(gpu, frame)?;
        if frame.index == 0 || !self.machine.is_set_up_like(&old.machine) {
            return Ok(());
        }
        let size = old.machine.size;
        if self.follows_picture && self.machine.size != size && self.machine.has_state() {
            self.machine = Machine::new(gpu, &self.machine.project, size, self.machine.inputs)?;
        }
        self.machine.set_up(gpu, frame)?;
        self.is_set_up = true;
        self.machine.inputs = old.machine.inputs;
        self.machine.take_state_of(&mut old.machine);
        // A paused window should show what the edit does.
        self.repeat_last_frame(gpu, frame)
    }

    /// Runs a paused shader again, unless that would advance its state: for new input, or because
    /// it is paused before its first frame and would be black.
    pub(crate) fn repaint(&mut self, gpu: &Gpu, frame: &Frame, has_new_input: bool) -> Result<()> {
        if self.machine.has_state() {
            return Ok(());
        }
        self.prepare(gpu, frame, false)?;
        if !has_new_input && self.machine.frames_run > 0 {
            return Ok(());
        }
        self.follow_mouse(frame);
        self.repeat_last_frame(gpu, frame)
    }

    /// Runs frame 0 if no frame has been taken yet.
    fn repeat_last_frame(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        self.machine.step(gpu, &Frame { index: frame.index.saturating_sub(1), ..frame.clone() })
    }

    /// Applies any change of constants or of picture size. Returns true if the set-up passes ran.
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, is_stepping: bool) -> Result<bool> {
        self.specialise(gpu, frame)?;
        let project = self.machine.project.clone();
        let is_free =
            |&at: &usize| project.resources[at].image().is_some_and(|it| it.size.is_none());
        let free: Vec<usize> = (0..project.resources.len()).filter(is_free).collect();
        if self.follows_picture && !free.is_empty() && frame.size != self.machine.size {
            // A picture that is only drawn holds no state, so the run can go on.
            if Some(&free[..]) == project.picture.as_ref().map(std::slice::from_ref)
                && !project.drawing.is_empty()
            {
                self.machine.resize_picture(gpu, frame.size)?;
            } else if !self.machine.has_state() || frame.index == 0 {
                self.machine = Machine::new(gpu, &project, frame.size, self.machine.inputs)?;
                self.is_set_up = false;
            } else if is_stepping {
                // Only a step can paint the new images. Until then the old picture is scaled.
                self.resize_with_state(gpu, frame)?;
            }
        }
        let is_fresh = !std::mem::replace(&mut self.is_set_up, true);
        if is_fresh {
            self.machine.set_up(gpu, frame)?;
        }
        Ok(is_fresh)
    }

    /// Resizes the images if their state can be kept. If not, they keep their size, unless
    /// `may_restart` is set: opening a panel must not restart a simulation.
    fn resize_with_state(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        if self.skipped_size == Some(frame.size) && !self.may_restart {
            return Ok(());
        }
        let would_lose = self.machine.would_lose_state(gpu, frame.size)?;
        if would_lose && !self.may_restart {
            self.skipped_size = Some(frame.size);
            return Ok(());
        }
        let mut resized =
            Machine::new(gpu, &self.machine.project, frame.size, self.machine.inputs)?;
        resized.set_up(gpu, frame)?;
        if !would_lose && self.is_set_up {
            resized.take_state_of(&mut self.machine);
        }
        self.machine = resized;
        self.is_set_up = true;
        self.skipped_size = None;
        Ok(())
    }

    /// Loads the project again if the window has given a specialisation constant another value.
    fn specialise(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        let (path, options) = &mut self.target;
        let mut has_changed = false;
        for (param, _) in frame.params.iter().filter(|(param, _)| !param.live) {
            let chosen = frame.params.chosen(&param.name).map(ToString::to_string);
            if let Some(chosen) = chosen.filter(|it| options.setting(&param.name) != Some(it)) {
                options.settings.push((param.name.clone(), chosen));
                has_changed = true;
            }
        }
        if has_changed {
            let project = Rc::new(Project::load(gpu, path, options)?);
            self.display = Display::new(gpu, &project)?;
            self.machine = Machine::new(gpu, &project, self.machine.size, self.machine.inputs)?;
            self.is_set_up = false;
        }
        Ok(())
    }

    /// Whether a shader reads this key, in which case the window does not use it as a shortcut.
    pub(crate) fn reads_key(&self, code: u8) -> bool {
        let project = &self.machine.project;
        let has_keyboard =
            project.resources.iter().any(|it| it.image().is_some_and(|it| it.is_keyboard));
        has_keyboard && code == b' ' || project.is_fed(&Feed::Key(code))
    }

    /// Prints what the shaders have logged. Returns an error the first time that each `assert`
    /// fails.
    fn report(&mut self, gpu: &Gpu) -> Result<()> {
        let (lines, mut faults) = self.machine.read_logs(gpu)?;
        // Under `--verify`, loop faults are reported as findings instead.
        let is_verified = self.machine.project.options.is_verified;
        faults.retain(|fault| fault.site.kind == SiteKind::Assert || !is_verified);
        self.log.extend(lines.iter().cloned());
        self.log.drain(..self.log.len().saturating_sub(LINES_KEPT));
        lines.into_iter().for_each(self.print);
        if faults.len() <= std::mem::replace(&mut self.failures, faults.len()) {
            return Ok(());
        }
        Err(Error::check_failed(faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n")))
    }

    fn follow_mouse(&mut self, frame: &Frame) {
        let texel = frame
            .pointer
            .map(|it| (self.display.texel_at(&self.machine, frame.size, it.position), it.pressed));
        let Inputs { mouse, drag, .. } = &mut self.machine.inputs;
        let was_down = std::mem::take(&mut mouse[2]) > 0.0;
        (drag[2], drag[3]) = (-drag[2].abs(), -drag[3].abs());
        if let Some((at, is_down)) = texel {
            *mouse = [at.x, at.y, f32::from(is_down)];
            match (is_down, was_down) {
                (true, false) => *drag = [at.x, at.y, at.x, at.y],
                (true, true) => *drag = [at.x, at.y, -drag[2], drag[3]],
                _ => {}
            }
        }
    }
}

impl Demo for ShaderDemo {
    fn step(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        self.follow_mouse(frame);
        self.prepare(gpu, frame, true)?;
        self.may_restart = false;
        self.machine.step(gpu, frame)
    }

    fn draw(&mut self, gpu: &Gpu, frame: &Frame) -> Result<()> {
        // A paused window that is resized or reloaded should neither go black nor advance.
        if self.prepare(gpu, frame, false)? && frame.index > 0 {
            self.repeat_last_frame(gpu, frame)?;
        }
        // A read-back stalls the GPU, so while playing it is done only every 15th frame.
        if !frame.is_playing || frame.index.is_multiple_of(15) {
            gpu.observe(|| self.machine.fit_camera_to_points(gpu))?;
        }
        self.machine.draw_picture(gpu, frame)?;
        self.display.draw(gpu, &self.machine, frame)
    }

    fn camera(&self, _frame: &Frame) -> Option<OrbitCamera> {
        Some(self.machine.camera.orbit())
    }

    fn dump(&mut self, gpu: &Gpu) -> Result<()> {
        self.dumps.iter().try_for_each(|dump| dump.write(gpu, &self.machine))
    }

    fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        self.report(gpu)?;
        let has_picture = self.machine.frames_run > 0 && !self.machine.project.options.is_verified;
        if let Some(shown) = self.machine.project.shown.filter(|_| has_picture) {
            for cause in verify::why_black(gpu, &self.machine, shown)? {
                console::say(format!("hint: the picture is all black; {cause}"));
            }
        }
        Ok(())
    }

    /// There is no right answer to compare with. The sanitizer verifies a user's shader.
    fn verify(&mut self, _gpu: &Gpu, _frame: &Frame) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }

    fn metrics(&mut self, _gpu: &Gpu, _frame: &Frame) -> Result<Metrics> {
        let first = &self.machine.project.kernels[0];
        let mut metrics = Metrics::default();
        if first.draw.is_none() {
            metrics = metrics.with("groups", self.machine.groups[0].to_array());
            metrics = metrics.with("local_size", first.build.program.local_size().to_array());
        }
        Ok(metrics.with("assumed", assumed::sizes(&self.machine)))
    }

    fn readout(&mut self, gpu: &Gpu, _frame: &Frame) -> Result<Readout> {
        // This waits for the GPU, but only if a shader has a `printf` or an `assert`.
        self.report(gpu)?;
        let lines = assumed::work_of_each_pass(&self.machine);
        Ok(Readout { lines, ..Readout::default() })
    }
}
