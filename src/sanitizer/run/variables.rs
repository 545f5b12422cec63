//! Loads and stores in local arrays and shared variables, where a value keeps its taint.

use std::ops::Range;

use super::addresses::INVALID;
use super::lanes::Lanes;
use super::ordering::MemoryKind;
use super::registers::{Taint, TaintKind};
use super::shadow::CurrentAccess;
use super::{Event, Worker};
use crate::glsl::syntax::Action;
use crate::sanitizer::code::{Location, Register};
use crate::sanitizer::fault::Cell;

impl Worker<'_> {
    pub(super) fn load_local(
        &mut self,
        to: Register,
        first: Register,
        from: &Location,
        lanes: &Lanes,
    ) {
        for (target, word) in (to..).zip(&from.words) {
            let mut column = std::mem::take(&mut self.registers[target]);
            column.taints.clear();
            let addresses = &self.registers[from.address].values;
            for lane in lanes.iter() {
                if addresses[lane] == INVALID {
                    column.set_taint(lane, Taint::REPORTED);
                    continue;
                }
                let source = &self.registers[first + (addresses[lane] + word.offset) as Register];
                column.values[lane] = source.values[lane];
                column.set_taint(lane, source.taint(lane));
            }
            self.registers[target] = column;
        }
        self.cost += 8 * (from.words.len() * lanes.count()) as u64;
    }

    pub(super) fn store_local(
        &mut self,
        from: &[Register],
        first: Register,
        to: &Location,
        lanes: &Lanes,
    ) {
        let mut values: Vec<(u32, Taint)> = Vec::new();
        for lane in lanes.iter() {
            let address = self.registers[to.address].values[lane];
            // The value may come from the array itself, so all of it is read first.
            values.clear();
            values.extend(
                from.iter()
                    .map(|&it| (self.registers[it].values[lane], self.registers[it].taint(lane))),
            );
            for (word, &(value, taint)) in
                to.words.iter().zip(&values).filter(|_| address != INVALID)
            {
                let column = &mut self.registers[first + (address + word.offset) as Register];
                column.values[lane] = value;
                column.set_taint(lane, taint);
            }
        }
        self.cost += 12 * (from.len() * lanes.count()) as u64;
    }

    #[inline(never)]
    pub(super) fn load_shared(&mut self, to: Register, from: &Location, lanes: &Lanes) {
        let site = from.site;
        let mut events = Vec::new();
        let is_cas_seed = self.job.kernel.sites[site as usize].is_cas_seed;
        for (target, word) in (to..).zip(&from.words) {
            let mut column = std::mem::take(&mut self.registers[target]);
            column.taints.clear();
            let records = self.accesses.is_some() && target == to;
            let rest = match is_cas_seed || records {
                true => lanes.iter().collect(),
                false => self.load_shared_quickly(&mut column.values, from, word.offset, lanes),
            };
            for lane in rest {
                let address = self.registers[from.address].values[lane];
                if address == INVALID {
                    column.set_taint(lane, Taint::REPORTED);
                    continue;
                }
                let at = (address + word.offset) as usize;
                let current =
                    CurrentAccess::new(&self.ordering, MemoryKind::Shared, true, site, lane);
                let shadow = &mut self.shared_shadow;
                let conflict = if is_cas_seed {
                    shadow.load_cas_seed(at, &current)
                } else {
                    shadow.load(at, &current)
                };
                if conflict.is_some() || records {
                    events.push(Event {
                        lane,
                        cell: Cell { memory: None, word: at as u32 },
                        conflict,
                    });
                }
                column.values[lane] = self.shared[at];
                column.set_taint(
                    lane,
                    self.taint_after_read(self.shared_taints[at], site, lane, Some(at as u32)),
                );
            }
            self.registers[target] = column;
        }
        self.cost += 6 * (from.words.len() * lanes.count()) as u64;
        self.record_events(events, Action::Load, site);
    }

    /// The fast path for loads that clearly cannot race, which is nearly all. Returns the remaining
    /// lanes.
    fn load_shared_quickly(
        &mut self,
        to: &mut [u32],
        from: &Location,
        offset: u32,
        lanes: &Lanes,
    ) -> Vec<usize> {
        let addresses = &self.registers[from.address].values[..];
        let values = &self.shared[..];
        let taints = &self.shared_taints[..];
        let mut shadow = self.shared_shadow.quick(&self.ordering, from.site);
        let mut rest = Vec::new();
        if let Some(row) = row_of(addresses, offset, lanes, values.len())
            && taints[row.clone()].iter().fold(true, |all, &taint| all & (taint == Taint::NONE))
            && shadow.load_row(row.clone(), lanes.span())
        {
            to[lanes.span()].copy_from_slice(&values[row]);
            return rest;
        }
        for lane in lanes.iter() {
            let at = addresses[lane] as usize + offset as usize;
            if taints.get(at) == Some(&Taint::NONE) && shadow.load(at, lane) {
                to[lane] = values[at];
            } else {
                rest.push(lane);
            }
        }
        rest
    }

    #[inline(never)]
    pub(super) fn store_shared(&mut self, from: &[Register], to: &Location, lanes: &Lanes) {
        let addresses = &self.registers[to.address].values[..];
        let mut events = Vec::new();
        let (values, taints) = (&mut self.shared[..], &mut self.shared_taints[..]);
        for (nth, (&source, word)) in from.iter().zip(&to.words).enumerate() {
            let source = &self.registers[source];
            let records = self.accesses.is_some() && nth == 0;
            let mut shadow = self.shared_shadow.quick(&self.ordering, to.site);
            let mut rest = Vec::new();
            let stored = &source.values[..];
            let is_plain = !records && source.taints.is_empty();
            if is_plain
                && let Some(row) = row_of(addresses, word.offset, lanes, values.len())
                && shadow.store_row(row.clone(), lanes.span())
            {
                values[row.clone()].copy_from_slice(&stored[lanes.span()]);
                taints[row].fill(Taint::NONE);
                continue;
            }
            for lane in lanes.iter() {
                let at = addresses[lane] as usize + word.offset as usize;
                if is_plain && at < values.len() && shadow.store(at, lane) {
                    values[at] = stored[lane];
                    taints[at] = Taint::NONE;
                } else if addresses[lane] != INVALID {
                    rest.push((lane, at));
                }
            }
            for (lane, at) in rest {
                let keeps_value =
                    values[at] == stored[lane] && taints[at].kind() != TaintKind::Unset;
                let current =
                    CurrentAccess::new(&self.ordering, MemoryKind::Shared, true, to.site, lane);
                let conflict = self.shared_shadow.store(at, &current, keeps_value);
                if conflict.is_some() || records {
                    events.push(Event {
                        lane,
                        cell: Cell { memory: None, word: at as u32 },
                        conflict,
                    });
                }
                values[at] = stored[lane];
                taints[at] = source.taint(lane);
            }
        }
        self.cost += 6 * (from.len() * lanes.count()) as u64;
        self.record_events(events, Action::Store, to.site);
    }
}

/// The words that the lanes access, if those are consecutive, as in `tile[own]`, and all within the
/// `length` of shared memory.
fn row_of(addresses: &[u32], offset: u32, lanes: &Lanes, length: usize) -> Option<Range<usize>> {
    let addresses = &addresses[lanes.span()];
    let start = *addresses.first()? as usize + offset as usize;
    let row = start..start + addresses.len();
    // With no early exit, the loop is vectorised.
    let pairs = addresses.iter().zip(&addresses[1..]);
    let is_in_order = || pairs.fold(true, |all, (a, b)| all & (b.wrapping_sub(*a) == 1));
    (lanes.is_dense() && row.end <= length && is_in_order()).then_some(row)
}
