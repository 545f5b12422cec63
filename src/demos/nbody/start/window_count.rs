//! How many bodies a window starts with: as many as this device is measured to step smoothly.

use std::cell::RefCell;

use super::{Method, Start};
use crate::compute::gravity::{Adaptive, Law, Tree};
use crate::demos::nbody::params::IntegratorChoice;
use crate::demos::nbody::scenes::{self, SceneName};
use crate::gl::Gpu;
use crate::lab::{Params, Stopwatch};
use crate::{Result, console};

/// A step's share of a frame at 60 Hz. The picture and the panels take the rest.
const BUDGET_MS: f64 = 10.0;
/// A galaxy needs this many to look like one. A software renderer gets no more, since the picture
/// alone takes its whole frame.
const MIN_BODIES: u32 = 4096;
const FIRST_TRIED: u32 = 16_384;
/// An idle card has clocked down, and takes about this long to speed up.
const WARM_UP_MS: f64 = 200.0;

thread_local! {
    /// The count for each choice of method, so that a restart neither waits nor gets another.
    static PICKED: RefCell<Vec<(String, u32)>> = const { RefCell::new(Vec::new()) };
}

/// Whether the scene takes any count, and the user has left it open.
pub(super) fn is_wanted(params: &Params) -> bool {
    !params.is_chosen("bodies") && params.variant::<SceneName>("scene").has_many_stars()
}

pub(super) fn pick(gpu: &Gpu, params: &Params) -> Result<u32> {
    if gpu.is_software() {
        return Ok(MIN_BODIES);
    }
    if params.variant::<IntegratorChoice>("integrator") == IntegratorChoice::Adaptive {
        return Ok(Adaptive::MAX_BODIES as u32 / 8);
    }
    let most = max_bodies(gpu);
    let key = format!("{:?}", Method::choose(gpu, params, most)?);
    if let Some(count) = PICKED.with_borrow(|all| all.iter().find(|it| it.0 == key).map(|it| it.1))
    {
        return Ok(count);
    }
    // On a large card, some seconds pass before the window shows.
    console::say(
        "nbody: timing the GPU, to choose the number of bodies; --set bodies=N skips this",
    );
    let count = search(most, |count| time_one_step(gpu, params, count))?;
    PICKED.with_borrow_mut(|all| all.push((key, count)));
    Ok(count)
}

/// The CPU makes the scene, and a core takes a few seconds over a million bodies.
fn max_bodies(gpu: &Gpu) -> u32 {
    let cores = rayon::current_num_threads().min(16) as u32;
    Tree::max_bodies(gpu).min(cores << 20)
}

/// How long a step took, and the power of the count by which that grows.
#[derive(Clone, Copy)]
struct Timing {
    count: u32,
    milliseconds: f64,
    power: f64,
}

/// Times ever more bodies until a step is long enough to extrapolate from.
fn search(most: u32, mut time: impl FnMut(u32) -> Result<Timing>) -> Result<u32> {
    let mut timing = time(FIRST_TRIED)?;
    let mut fixed_ms = 0.0;
    let mut enough_ms = BUDGET_MS / 2.0;
    while timing.milliseconds < enough_ms && timing.count < most {
        let before = timing;
        timing = time(fitting(before, 0.0).min(12 * before.count).min(most))?;
        // A step has a cost of its own, whatever the count. Two timings of one method show it.
        let growth = (f64::from(timing.count) / f64::from(before.count)).powf(timing.power);
        let at_no_bodies = (growth * before.milliseconds - timing.milliseconds) / (growth - 1.0);
        let is_same_method = before.power == timing.power;
        let max_fixed = if is_same_method { BUDGET_MS / 10.0 } else { 0.0 };
        // One timing of a method may be nearly all that cost, above all on a card that is idling.
        enough_ms = if is_same_method { BUDGET_MS / 5.0 } else { BUDGET_MS / 2.0 };
        fixed_ms = at_no_bodies.clamp(0.0, max_fixed.min(timing.milliseconds / 2.0));
    }
    Ok(round_down(fitting(timing, fixed_ms).clamp(MIN_BODIES, most)))
}

/// The count whose step would fill the budget.
fn fitting(timing: Timing, fixed_ms: f64) -> u32 {
    let room = (BUDGET_MS - fixed_ms) / (timing.milliseconds - fixed_ms);
    (f64::from(timing.count) * room.powf(1.0 / timing.power)) as u32
}

/// To 1 or 1.5 times a power of two, so that the noise of the timing seldom changes the count.
fn round_down(count: u32) -> u32 {
    count & (3 << (count.ilog2() - 1))
}

fn time_one_step(gpu: &Gpu, params: &Params, count: u32) -> Result<Timing> {
    let method = Method::choose(gpu, params, count)?;
    let law = Law { coupling: 1.0, softening: 0.01 };
    let mut bodies = Start::plain(scenes::plummer(count, 1), law, method).upload(gpu, params)?;
    bodies.dt = 0.0;
    // A driver may finish compiling in the first step.
    bodies.step(gpu)?;
    gpu.finish();
    let mut stopwatch = Stopwatch::start();
    let mut spent = 0.0;
    let mut milliseconds = f64::INFINITY;
    // The batches double in length, so that the cost of each wait is shared among ever more steps.
    // There are at least two, since a busy host may delay any one of them.
    let mut steps = 1;
    while spent < WARM_UP_MS || steps <= 2 {
        (0..steps).try_for_each(|_| bodies.step(gpu))?;
        gpu.finish();
        let lap = stopwatch.lap();
        spent += lap;
        milliseconds = milliseconds.min(lap / f64::from(steps));
        steps *= 2;
    }
    let power = if matches!(method, Method::Tree(_)) { 1.0 } else { 2.0 };
    Ok(Timing { count, milliseconds, power })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A device that takes 0.3 ms to do nothing, and `cost` for a million bodies.
    fn picked(most: u32, cost: f64, power: f64) -> (u32, f64) {
        let time = |count: u32| 0.3 + cost * (f64::from(count) / 1e6).powf(power);
        let count =
            search(most, |count| Ok(Timing { count, milliseconds: time(count), power })).unwrap();
        (count, time(count))
    }

    #[test]
    fn the_count_fills_most_of_the_budget_on_any_device() {
        for (cost, power) in [(0.9, 1.0), (7.0, 1.0), (150.0, 1.0), (450.0, 2.0), (9e4, 2.0)] {
            let (count, step) = picked(1 << 24, cost, power);
            assert!((0.45 * BUDGET_MS..1.05 * BUDGET_MS).contains(&step), "{count}: {step} ms");
        }
    }

    #[test]
    fn a_trees_own_cost_is_not_taken_for_that_of_its_bodies() {
        let time = |count: u32| {
            let millions = f64::from(count) / 1e6;
            let (milliseconds, power) = if count <= 50_000 {
                (700.0 * millions * millions, 2.0)
            } else {
                (2.2 + 2.2 * millions, 1.0)
            };
            Ok(Timing { count, milliseconds, power })
        };
        assert!((1_500_000..3_500_000).contains(&search(1 << 24, time).unwrap()));
    }

    #[test]
    fn the_count_stays_within_its_limits() {
        assert_eq!(picked(1 << 19, 0.9, 1.0).0, 1 << 19);
        assert_eq!(picked(1 << 24, 1e5, 1.0).0, MIN_BODIES);
    }

    #[test]
    fn a_step_of_the_chosen_method_is_timed() {
        let settings = [("method".to_owned(), "tree".to_owned())];
        let params = Params::new(crate::demos::nbody::params::params(), &settings).unwrap();
        let timing = time_one_step(&Gpu::headless().unwrap(), &params, 200).unwrap();
        assert!(timing.power == 1.0 && timing.milliseconds.is_normal());
    }
}
