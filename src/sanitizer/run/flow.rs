//! Branches, loops, calls and barriers: which lanes run each instruction.

use std::collections::HashSet;

use super::lanes::Lanes;
use super::{Stop, Worker};
use crate::sanitizer::code::*;
use crate::sanitizer::fault::{Effect, FaultKind};

/// The fixed cost of any instruction.
const INSTRUCTION_COST: u64 = 40;
/// How deep blocks and calls may nest while running.
const MAX_DEPTH: usize = 2048;
/// After this many iterations of a loop, one lane runs it to the end alone. An endless loop then
/// reaches the limit much sooner than with every lane running.
const TURNS_BEFORE_RUNNING_ALONE: u64 = 4096;

/// The control-flow state of a group: which lanes are inactive, and why.
pub(super) struct Flow {
    broken: Lanes,
    continued: Lanes,
    pub(super) calls: Vec<SiteId>,
    /// The loops that are running, with their turns so far.
    loops: Vec<(SiteId, u64)>,
    /// Each branch or jump that currently keeps some lanes inactive.
    divergences: Vec<Divergence>,
    /// The turns of all loops, for each lane and for the group.
    turns: Vec<u64>,
    group_turns: u64,
    depth: usize,
}

struct Divergence {
    lanes: Lanes,
    site: SiteId,
    until: EndOf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EndOf {
    Branch,
    Turn,
    Loop,
    Call,
}

impl Flow {
    pub(super) fn new(lanes: usize) -> Self {
        Self {
            broken: Lanes::default(),
            continued: Lanes::default(),
            calls: Vec::new(),
            loops: Vec::new(),
            divergences: Vec::new(),
            turns: vec![0; lanes],
            group_turns: 0,
            depth: 0,
        }
    }

    pub(super) fn start_group(&mut self) {
        self.calls.clear();
        self.loops.clear();
        self.divergences.clear();
        self.turns.fill(0);
        (self.group_turns, self.depth) = (0, 0);
    }

    fn leave(&mut self, lanes: Lanes, site: SiteId, until: EndOf) {
        self.divergences.push(Divergence { lanes, site, until });
    }

    /// Removes the divergences that end at `until`, from index `first` on.
    fn rejoin(&mut self, first: usize, until: EndOf) {
        for index in (first..self.divergences.len()).rev() {
            if self.divergences[index].until == until {
                self.divergences.remove(index);
            }
        }
    }
}

impl Worker<'_> {
    /// Afterwards `lanes` has those that reached the end of the block.
    pub(super) fn run(&mut self, block: &[Instruction], lanes: &mut Lanes) -> Result<(), Stop> {
        self.flow.depth += 1;
        if self.flow.depth > MAX_DEPTH || self.cost > self.job.max_cost {
            return Err(Stop::GaveUp);
        }
        for instruction in block {
            if lanes.is_empty() {
                break;
            }
            self.cost += INSTRUCTION_COST;
            match *instruction {
                Instruction::Compute { op, scalar, to, from, site } => {
                    self.compute(op, scalar, to, from, site, lanes)
                }
                Instruction::Copy { to, from, site } => self.copy(to, from, site, lanes),
                Instruction::Uninitialise { ref registers, site } => {
                    self.uninitialise(registers.clone(), site, lanes)
                }
                Instruction::Index(ref index) => self.index(index, lanes),
                Instruction::Load { to, ref from } => match from.space {
                    Space::Registers(first) => self.load_local(to, first, from, lanes),
                    Space::Shared => self.load_shared(to, from, lanes),
                    Space::Memory(memory) => self.load_memory(to, memory, from, lanes),
                },
                Instruction::Store { ref from, ref to } => match to.space {
                    Space::Registers(first) => self.store_local(from, first, to, lanes),
                    Space::Shared => self.store_shared(from, to, lanes),
                    Space::Memory(memory) => self.store_memory(from, memory, to, lanes),
                },
                Instruction::Atomic(ref atomic) => self.atomic(atomic, lanes),
                Instruction::Locate { to, image, at, site } => {
                    self.locate(to, image, at, site, lanes)
                }
                Instruction::Sample(ref sample) => self.sample(sample, lanes),
                Instruction::Subgroup { op, scalar, to, from } => {
                    self.subgroup(op, scalar, to, from, lanes)
                }
                Instruction::Barrier(site) => self.barrier(site, lanes),
                Instruction::SubgroupBarrier => self.ordering.subgroup_barrier(lanes),
                Instruction::Fence { kinds, is_for_group } => {
                    self.ordering.fence(kinds, is_for_group, lanes)
                }
                Instruction::If { condition, ref then, ref otherwise, decides, site } => {
                    if decides {
                        self.use_register(condition, lanes, Effect::Decides, site);
                    }
                    self.branch(condition, [then, otherwise], site, lanes)?;
                }
                Instruction::Loop(ref it) => self.repeat(it, lanes)?,
                Instruction::Switch { selector, ref cases, site } => {
                    self.switch(selector, cases, site, lanes)?
                }
                Instruction::Break(site) => {
                    self.flow.broken = self.flow.broken.with(lanes);
                    self.flow.leave(std::mem::take(lanes), site, EndOf::Loop);
                }
                Instruction::Continue(site) => {
                    self.flow.continued = self.flow.continued.with(lanes);
                    self.flow.leave(std::mem::take(lanes), site, EndOf::Turn);
                }
                Instruction::Return(site) => {
                    self.flow.leave(std::mem::take(lanes), site, EndOf::Call)
                }
                Instruction::Call(function, site) => {
                    let divergences = self.flow.divergences.len();
                    let mut inside = *lanes;
                    self.flow.calls.push(site);
                    self.run(&self.job.kernel.functions[function], &mut inside)?;
                    self.flow.calls.pop();
                    self.flow.divergences.truncate(divergences);
                }
            }
        }
        self.flow.depth -= 1;
        Ok(())
    }

    /// The lanes in which `condition` holds.
    fn holds(&mut self, condition: Register, lanes: &Lanes) -> Lanes {
        let values = &self.registers[condition].values;
        self.cost += lanes.span().len() as u64;
        let (all, any) =
            values[lanes.span()].iter().fold((1, 0), |(all, any), it| (all & it, any | it));
        match (all, any) {
            (1, _) => *lanes,
            (_, 0) => Lanes::default(),
            _ => lanes.filter(values, |value| value != 0),
        }
    }

    fn branch(
        &mut self,
        condition: Register,
        blocks: [&Block; 2],
        site: SiteId,
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        let taken = self.holds(condition, lanes);
        if taken.is_empty() || taken.count() == lanes.count() {
            return self.run(blocks[usize::from(taken.is_empty())], lanes);
        }
        let sides = [taken, lanes.without(&taken)];
        let mut ends = sides;
        for side in (0..2).filter(|&side| !blocks[side].is_empty()) {
            let divergences = self.flow.divergences.len();
            self.flow.leave(sides[1 - side], site, EndOf::Branch);
            self.run(blocks[side], &mut ends[side])?;
            self.flow.rejoin(divergences, EndOf::Branch);
        }
        self.cost += 2 * INSTRUCTION_COST;
        *lanes = ends[0].with(&ends[1]);
        Ok(())
    }

    fn switch(
        &mut self,
        selector: Register,
        cases: &[(Option<u32>, Block)],
        site: SiteId,
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        self.use_register(selector, lanes, Effect::Decides, site);
        let values = &self.registers[selector].values;
        let entering = |label: Option<u32>| lanes.filter(values, |value| label == Some(value));
        let entering: Vec<Lanes> = cases.iter().map(|(label, _)| entering(*label)).collect();
        let mut unmatched = entering.iter().fold(*lanes, |rest, matched| rest.without(matched));
        self.cost += cases.len() as u64 * (INSTRUCTION_COST + lanes.span().len() as u64);

        let outer = std::mem::take(&mut self.flow.broken);
        let divergences = self.flow.divergences.len();
        let mut running = Lanes::default();
        for ((label, body), entering) in cases.iter().zip(entering) {
            running = running.with(&if label.is_some() {
                entering
            } else {
                std::mem::take(&mut unmatched)
            });
            self.flow.leave(lanes.without(&running), site, EndOf::Branch);
            self.run(body, &mut running)?;
            self.flow.rejoin(divergences, EndOf::Branch);
        }
        self.flow.rejoin(divergences, EndOf::Loop);
        *lanes = running.with(&unmatched).with(&std::mem::replace(&mut self.flow.broken, outer));
        Ok(())
    }

    fn repeat(&mut self, it: &Loop, lanes: &mut Lanes) -> Result<(), Stop> {
        let outer =
            (std::mem::take(&mut self.flow.broken), std::mem::take(&mut self.flow.continued));
        let divergences = self.flow.divergences.len();
        let mut run_alone_at = self.flow.group_turns + TURNS_BEFORE_RUNNING_ALONE;
        self.flow.loops.push((it.site, 0));
        if it.tests_first {
            self.test(it, lanes)?;
        }
        while !lanes.is_empty() {
            if self.flow.group_turns >= run_alone_at {
                run_alone_at = u64::MAX;
                if self.is_independent(it) {
                    let mut first_lane = Lanes::of(lanes.span().start..lanes.span().start + 1);
                    *lanes = lanes.without(&first_lane);
                    while !first_lane.is_empty() {
                        self.turn(it, &mut first_lane)?;
                    }
                    continue;
                }
            }
            self.turn(it, lanes)?;
        }
        self.flow.loops.pop();
        self.flow.rejoin(divergences, EndOf::Loop);
        *lanes = self.flow.broken;
        (self.flow.broken, self.flow.continued) = outer;
        Ok(())
    }

    /// The body, the step, and the test for the next turn.
    fn turn(&mut self, it: &Loop, lanes: &mut Lanes) -> Result<(), Stop> {
        self.count_turn(lanes)?;
        let divergences = self.flow.divergences.len();
        self.run(&it.body, lanes)?;
        if !self.flow.continued.is_empty() {
            *lanes = lanes.with(&std::mem::take(&mut self.flow.continued));
            self.flow.rejoin(divergences, EndOf::Turn);
        }
        self.run(&it.step, lanes)?;
        self.test(it, lanes)
    }

    fn test(&mut self, it: &Loop, lanes: &mut Lanes) -> Result<(), Stop> {
        self.run(&it.test, lanes)?;
        if self.use_register(it.condition, lanes, Effect::Decides, it.site) {
            // How long it would go on is undefined.
            return Err(Stop::Fault);
        }
        let staying = self.holds(it.condition, lanes);
        if staying.count() < lanes.count() {
            let leaving = lanes.without(&staying);
            self.flow.broken = self.flow.broken.with(&leaving);
            self.flow.leave(leaving, it.site, EndOf::Loop);
            *lanes = staying;
        }
        Ok(())
    }

    fn count_turn(&mut self, lanes: &Lanes) -> Result<(), Stop> {
        let flow = &mut self.flow;
        self.cost += INSTRUCTION_COST + lanes.count() as u64;
        flow.group_turns += 1;
        if let Some((_, turns)) = flow.loops.last_mut() {
            *turns += 1;
        }
        match lanes.is_dense() {
            true => flow.turns[lanes.span()].iter_mut().for_each(|turns| *turns += 1),
            false => lanes.iter().for_each(|lane| flow.turns[lane] += 1),
        }
        let may_be_over = flow.group_turns > self.job.max_turns;
        let over = lanes
            .iter()
            .take_while(|_| may_be_over)
            .find(|&it| flow.turns[it] > self.job.max_turns);
        let Some(lane) = over else { return Ok(()) };
        flow.loops.sort_by_key(|&(_, turns)| std::cmp::Reverse(turns));
        let loops: Vec<SiteId> = flow.loops.iter().map(|&(site, _)| site).collect();
        self.report(loops[0], lane, FaultKind::EndlessLoop { loops });
        Err(Stop::Fault)
    }

    /// Whether the loop has no barrier, subgroup operation or atomic by which lanes could wait for
    /// each other.
    fn is_independent(&self, it: &Loop) -> bool {
        let mut blocks = vec![&it.test, &it.body, &it.step];
        let mut called = HashSet::new();
        while let Some(block) = blocks.pop() {
            for instruction in block {
                match instruction {
                    Instruction::Barrier(_)
                    | Instruction::SubgroupBarrier
                    | Instruction::Subgroup { .. } => return false,
                    Instruction::Atomic(atomic) if atomic.result_is_used => return false,
                    Instruction::If { then, otherwise, .. } => blocks.extend([then, otherwise]),
                    Instruction::Loop(inner) => {
                        blocks.extend([&inner.test, &inner.body, &inner.step])
                    }
                    Instruction::Switch { cases, .. } => {
                        blocks.extend(cases.iter().map(|(_, body)| body))
                    }
                    Instruction::Call(function, _) if called.insert(function) => {
                        blocks.push(&self.job.kernel.functions[*function]);
                    }
                    _ => {}
                }
            }
        }
        true
    }

    fn barrier(&mut self, site: SiteId, lanes: &Lanes) {
        self.ordering.barrier();
        if lanes.count() == self.all.count() {
            return;
        }
        let absent = self.all.without(lanes).span().start;
        // Name a jump in preference to the branch that contains it.
        let divergences = self.flow.divergences.iter().filter(|it| it.lanes.has(absent));
        let left_at = divergences.min_by_key(|it| it.until == EndOf::Branch).map(|it| it.site);
        let what = FaultKind::DivergentBarrier {
            waiting: lanes.count() as u32,
            absent: absent as u32,
            left_at,
        };
        self.report(site, lanes.span().start, what);
    }
}
