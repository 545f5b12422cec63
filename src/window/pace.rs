//! Sixty steps a second, whatever the display's refresh rate.

use std::time::{Duration, Instant};

use crate::lab::FRAMES_PER_SECOND;

const STEPS_PER_SECOND: f64 = FRAMES_PER_SECOND as f64;

/// An accumulator: time that passes is owed to the simulation, and is paid in whole steps.
#[derive(Default)]
pub(super) struct Pace {
    last_frame: Option<Instant>,
    /// How many frames in a row have had more than one step due.
    frames_behind: u32,
    /// In steps. Slightly negative after a step that was taken early.
    owed: f64,
    last_input: Option<Instant>,
    /// After a slow frame the demo takes no step until then, if the user is using the controls.
    rest_until: Option<Instant>,
}

impl Pace {
    /// A frame takes no further step once it has spent this long. The rest are dropped, so that a
    /// slow device falls behind. Owing them would make each frame longer than the last.
    const CATCH_UP_BUDGET: Duration = Duration::from_millis(25);
    /// A step this short is not what makes a frame late.
    const SHORT_STEP: Duration = Duration::from_millis(2);
    /// A longer gap means a hidden window or a stopped process, and is not made up for.
    const LONGEST_GAP: Duration = Duration::from_millis(250);
    /// Work that takes longer than this makes the panels lag.
    const SLOW_WORK: Duration = Duration::from_millis(60);
    const IN_USE_FOR: Duration = Duration::from_millis(300);

    /// How many steps the frame that starts `now` should take.
    pub(super) fn steps_due(&mut self, now: Instant) -> u32 {
        let Some(last) = self.last_frame.replace(now) else { return 1 };
        let is_in_use = self.last_input.is_some_and(|input| now < input + Self::IN_USE_FOR);
        if is_in_use && self.rest_until.is_some_and(|end| now < end) {
            return 0;
        }
        let passed = (now - last).min(Self::LONGEST_GAP).as_secs_f64() * STEPS_PER_SECOND;
        self.owed += passed;
        // Plain rounding turns jitter at 60 Hz into frames of 0 and 2 steps, which the eye sees.
        // So a frame takes the steps of its own length, unless that leaves the clock well out.
        let is_close = (self.owed - passed.round()).abs() < 0.75;
        let steps = if is_close { passed.round() } else { self.owed.round().max(0.0) };
        self.owed -= steps;
        self.frames_behind = if steps > 1.0 { self.frames_behind.saturating_add(1) } else { 0 };
        steps as u32
    }

    /// Whether a frame that has `spent` this long on `steps` steps should take another that is due.
    ///
    /// Two long steps can miss a refresh, which makes two more due, and so on at half the frame
    /// rate. So a frame now and then tries just one. On a slow display that never helps, so the
    /// trials grow rarer.
    pub(super) fn has_time_after(&self, steps: u32, spent: Duration) -> bool {
        let is_trial = self.frames_behind > 1 && self.frames_behind.is_power_of_two();
        let are_steps_long = spent >= steps * Self::SHORT_STEP;
        steps == 0 || spent < Self::CATCH_UP_BUDGET && !(is_trial && are_steps_long)
    }

    /// When a whole step will be owed.
    pub(super) fn next_step(&self, now: Instant) -> Instant {
        let wait = Duration::from_secs_f64((1.0 - self.owed).max(0.0) / STEPS_PER_SECOND);
        self.last_frame.map_or(now, |last| last + wait)
    }

    pub(super) fn notice_input(&mut self, now: Instant) {
        self.last_input = Some(now);
    }

    /// Records how long a frame's steps and drawing took.
    pub(super) fn record_work(&mut self, start: Instant, end: Instant) {
        self.rest_until = (end - start > Self::SLOW_WORK).then(|| end + (end - start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps of each frame over a minute, with every other frame `jitter` seconds late.
    fn steps_at(hertz: f64, jitter: f64) -> Vec<u32> {
        let mut pace = Pace::default();
        let start = Instant::now();
        let time = |frame: u32| f64::from(frame) / hertz + f64::from(frame % 2) * jitter;
        let frames = 0..=(60.0 * hertz) as u32;
        frames.map(|frame| pace.steps_due(start + Duration::from_secs_f64(time(frame)))).collect()
    }

    #[test]
    fn a_minute_is_3600_steps_at_any_refresh_rate() {
        for hertz in [5.0, 24.0, 30.0, 50.0, 59.94, 60.0, 75.0, 90.0, 120.0, 144.0, 360.0, 1000.0] {
            let steps: u32 = steps_at(hertz, 0.2 / hertz)[1..].iter().sum();
            assert!(steps.abs_diff(3600) <= 1, "{steps} steps at {hertz} Hz");
        }
    }

    #[test]
    fn jitter_near_60_hz_does_not_stutter() {
        assert!(steps_at(60.0, 0.003).iter().all(|&steps| steps == 1));
        // This display is 3.6 frames short in a minute.
        let uneven = steps_at(59.94, 0.003).into_iter().filter(|&steps| steps != 1).count();
        assert!((3..=4).contains(&uneven), "{uneven}");
    }

    /// Frames and steps in ten seconds on a display with vsync. Frame 10 has a delay of 100 ms.
    fn rates_with(hertz: f64, step_ms: u32, draw_ms: u32) -> (u32, u32) {
        let (mut pace, start) = (Pace::default(), Instant::now());
        let (mut refreshes, mut frames, mut all_steps) = (0.0, 0, 0);
        let step = Duration::from_millis(step_ms.into());
        while refreshes < 10.0 * hertz {
            let due = pace.steps_due(start + Duration::from_secs_f64(refreshes / hertz));
            let taken = (0..due).take_while(|&done| pace.has_time_after(done, done * step));
            let steps = taken.count() as u32;
            let work_ms = steps * step_ms + draw_ms + if frames == 10 { 100 } else { 0 };
            refreshes += (f64::from(work_ms) * hertz / 1000.0).ceil();
            frames += 1;
            all_steps += steps;
        }
        (frames, all_steps)
    }

    #[test]
    fn one_late_frame_does_not_halve_the_frame_rate() {
        for step_ms in [1, 6, 8, 10, 13] {
            let (frames, _) = rates_with(60.0, step_ms, 3);
            assert!(frames > 585, "{frames} frames with steps of {step_ms} ms");
        }
    }

    #[test]
    fn steps_that_fit_keep_their_speed_on_a_slow_display_or_with_slow_drawing() {
        for (hertz, step_ms, draw_ms) in
            [(30.0, 10, 3), (50.0, 4, 3), (24.0, 5, 3), (35.0, 1, 3), (60.0, 10, 8), (60.0, 1, 50)]
        {
            let (_, steps) = rates_with(hertz, step_ms, draw_ms);
            assert!(steps > 575, "{steps} steps at {hertz} Hz, of {step_ms} and {draw_ms} ms");
        }
    }

    #[test]
    fn a_long_gap_is_not_made_up_for() {
        let mut pace = Pace::default();
        let start = Instant::now();
        pace.steps_due(start);
        assert_eq!(pace.steps_due(start + Duration::from_secs(100)), 15);
        assert_eq!(pace.steps_due(start + Duration::from_millis(100_017)), 1);
    }

    #[test]
    fn with_no_vsync_each_wake_up_is_one_step() {
        let mut pace = Pace::default();
        let start = Instant::now();
        let mut now = start;
        for _ in 0..600 {
            assert_eq!(pace.steps_due(now), 1);
            now = pace.next_step(now) + Duration::from_millis(1);
        }
        assert!(((now - start).as_secs_f64() - 10.0).abs() < 0.01);
    }

    #[test]
    fn slow_work_gives_way_to_the_user_for_half_the_time() {
        let mut pace = Pace::default();
        let start = Instant::now();
        let at = |milliseconds: u64| start + Duration::from_millis(milliseconds);
        pace.steps_due(at(0));
        pace.record_work(at(0), at(500));
        assert!(pace.steps_due(at(500)) > 0, "with no input there is no rest");
        pace.record_work(at(500), at(1000));
        for (time, rests) in [(1000, true), (1400, true), (1600, false)] {
            pace.notice_input(at(time));
            assert_eq!(pace.steps_due(at(time)) == 0, rests, "at {time} ms");
        }
    }
}
