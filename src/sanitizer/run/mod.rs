//! Running one work group of a kernel on the CPU, with every access watched.
//!
//! All its invocations run each instruction together, as a GPU's lanes do. At a branch they split
//! into those that take it and those that wait. Races are not judged by this order, though: two
//! accesses race unless GLSL's rules order them.

mod addresses;
mod atomics;
mod buffers;
mod compute;
mod flow;
mod lanes;
mod memory;
mod ordering;
mod registers;
mod sampling;
mod shadow;
mod subgroups;
mod texels;
mod variables;

use std::collections::HashMap;

use glam::UVec3;

pub(super) use lanes::MAX_LANES;
pub(super) use memory::Memories;
pub(super) use texels::TexelFormat;

use super::code::*;
use super::fault::{
    Cell, Effect, Fault, FaultKind, Faults, Invocation, Origin, RaceReason, RacingAccess,
    RecordedAccess,
};
use crate::gl::Snapshot;
use crate::glsl::syntax::Action;
use flow::Flow;
use lanes::Lanes;
use ordering::Ordering;
use registers::{Registers, Taint, TaintKind};
use shadow::{Conflict, Shadow};

/// What all the groups of one run have in common.
pub(super) struct Job<'a> {
    pub(super) kernel: &'a CompiledKernel,
    pub(super) snapshot: &'a Snapshot,
    pub(super) memories: Memories<'a>,
    /// The most turns of all loops, in one invocation.
    pub(super) max_turns: u64,
    /// The most that one group may cost.
    pub(super) max_cost: u64,
}

/// Why a group did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// A fault makes the rest of the run undefined or endless.
    Fault,
    /// It is too costly, or its calls nest too deep.
    GaveUp,
}

/// The most accesses that are recorded.
pub(super) const MAX_RECORDED: usize = 400_000;

/// An access that races, or that is to be recorded.
struct Event {
    lane: usize,
    cell: Cell,
    conflict: Conflict,
}

/// The interpreter. It runs one group after another and collects their faults. Each thread has one.
// Workers lie side by side, and two threads that share a cache line stall each other.
#[repr(align(128))]
pub(super) struct Worker<'a> {
    job: &'a Job<'a>,
    all: Lanes,
    group: u32,
    registers: Registers,
    /// Why each site's value is tainted, by lane.
    origins: HashMap<SiteId, Vec<Option<Origin>>>,
    shared: Vec<u32>,
    shared_taints: Vec<Taint>,
    shared_shadow: Shadow,
    ordering: Ordering,
    flow: Flow,
    /// This group's work, in units of about one addition in one lane.
    pub(super) cost: u64,
    pub(super) faults: Faults,
    /// The accesses, if they are being recorded.
    pub(super) accesses: Option<Vec<RecordedAccess>>,
}

/// The position of element `index` in a box of `size`, where x runs fastest.
pub(super) fn position(index: u32, size: UVec3) -> UVec3 {
    UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y)
}

impl<'a> Worker<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        let kernel = job.kernel;
        let lanes = kernel.local_size.element_product() as usize;
        let mut registers = Registers::new(kernel, lanes);
        for lane in 0..lanes {
            let id = position(lane as u32, kernel.local_size);
            for axis in 0..3 {
                registers[LOCAL_ID + axis].values[lane] = id[axis as usize];
            }
            registers[LOCAL_INDEX].values[lane] = lane as u32;
        }
        let shared_words = kernel.shared.last().map_or(0, |(words, _)| words.end);
        Self {
            job,
            all: Lanes::of(0..lanes),
            group: 0,
            registers,
            origins: HashMap::new(),
            shared: vec![0; shared_words],
            shared_taints: vec![Taint::NONE; shared_words],
            shared_shadow: Shadow::new(shared_words),
            ordering: Ordering::new(lanes),
            flow: Flow::new(lanes),
            cost: 0,
            faults: Faults::default(),
            accesses: None,
        }
    }

    pub(super) fn run_group(&mut self, group: u32) -> Result<(), Stop> {
        let kernel = self.job.kernel;
        let id = position(group, self.job.snapshot.groups);
        for axis in 0..3 {
            let (id, size) = (id[axis as usize], kernel.local_size[axis as usize]);
            self.registers[GROUP_ID + axis].values.fill(id);
            let mut global = std::mem::take(&mut self.registers[GLOBAL_ID + axis].values);
            for (global, local) in global.iter_mut().zip(&self.registers[LOCAL_ID + axis].values) {
                *global = id.wrapping_mul(size).wrapping_add(*local);
            }
            self.registers[GLOBAL_ID + axis].values = global;
        }
        self.shared.fill(0);
        for (words, declaration) in &kernel.shared {
            self.shared_taints[words.clone()].fill(Taint::new(TaintKind::Unset, *declaration, 0));
        }
        self.group = group;
        self.cost = (100 + 4 * self.all.count() + self.shared.len()) as u64;
        self.ordering.start_group(group);
        self.flow.start_group();
        let mut lanes = self.all;
        self.run(&kernel.start, &mut lanes)
    }

    fn invocation(&self, lane: usize) -> Invocation {
        Invocation { group: self.group, lane: lane as u32 }
    }

    fn report(&mut self, site: SiteId, lane: usize, what: FaultKind) {
        self.cost += 50;
        let key = what.key(site);
        let by = self.invocation(lane);
        match self.faults.0.get_mut(&key).filter(|known| known.by.group <= by.group) {
            Some(known) => known.count += 1,
            // The first call is that of `main`.
            None => {
                let calls = self.flow.calls.iter().skip(1).copied().collect();
                self.faults.add(key, Fault { what, site, by, calls, count: 1 });
            }
        }
    }

    /// Reports the races among some accesses by one instruction, and records them if that is wanted.
    fn record_events(&mut self, events: Vec<Event>, action: Action, site: SiteId) {
        for Event { lane, cell, conflict } in events {
            let by = self.invocation(lane);
            let phase = self.ordering.phase;
            if let Some((reason, earlier)) = conflict {
                self.report(
                    site,
                    lane,
                    FaultKind::Race {
                        reason,
                        cell,
                        earlier,
                        later: RacingAccess { by, site, action },
                    },
                );
            }
            if let Some(accesses) = self.accesses.as_mut().filter(|it| it.len() < MAX_RECORDED) {
                let races = conflict.is_some_and(|(reason, _)| reason < RaceReason::WeakFence);
                accesses.push(RecordedAccess { by, phase, site, cell, action, races });
            }
        }
    }

    fn new_taint(&mut self, kind: TaintKind, site: SiteId, lane: usize, origin: Origin) -> Taint {
        let lanes = self.all.count();
        self.origins.entry(site).or_insert_with(|| vec![None; lanes])[lane] = Some(origin);
        self.cost += 30;
        Taint::new(kind, site, lane)
    }

    fn origin(&self, taint: Taint) -> Option<Origin> {
        self.origins.get(&taint.site())?[taint.lane()]
    }

    /// The taint of a value after `site` reads it. This records where an uninitialised value is
    /// first read.
    fn taint_after_read(
        &mut self,
        taint: Taint,
        site: SiteId,
        lane: usize,
        word: Option<u32>,
    ) -> Taint {
        if taint.kind() != TaintKind::Unset {
            return taint;
        }
        self.new_taint(
            TaintKind::Undefined,
            site,
            lane,
            Origin::NeverWritten { declaration: taint.site(), word },
        )
    }

    /// Reports the use of a tainted value. Returns whether the value is undefined.
    fn use_tainted(&mut self, taint: Taint, lane: usize, effect: Effect, used_at: SiteId) -> bool {
        let taint = self.taint_after_read(taint, used_at, lane, None);
        if let Some(origin) = self.origin(taint).filter(|_| taint.kind() == TaintKind::Undefined) {
            // Another lane may have made it, and passed it on through shared memory.
            let what = FaultKind::BadValue { origin, effect, used_at };
            self.report(taint.site(), taint.lane(), what);
        }
        taint.kind() >= TaintKind::Undefined
    }

    /// Reports each undefined value of `register`. Says whether there was one.
    fn use_register(
        &mut self,
        register: Register,
        lanes: &Lanes,
        effect: Effect,
        site: SiteId,
    ) -> bool {
        let mut is_undefined = false;
        if !self.registers[register].taints.is_empty() {
            for lane in lanes.iter() {
                let taint = self.registers[register].taint(lane);
                is_undefined |=
                    taint.kind() >= TaintKind::Unset && self.use_tainted(taint, lane, effect, site);
            }
        }
        is_undefined
    }
}
