//! Shadow memory: who last stored to each word, loaded it, and updated it atomically.
//!
//! The last two loads and the last two atomics are kept, from different invocations. The next store
//! cannot come from both, so a race with any earlier load shows as a race with one of the two.
//! That fails once atomics order some groups and not others, so then each group's last load is kept
//! too.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::lanes::MAX_LANES;
use super::ordering::{MemoryKind, Order, Ordering};
use crate::glsl::syntax::Action;
use crate::sanitizer::code::SiteId;
use crate::sanitizer::fault::{Invocation, RaceReason, RacingAccess};

/// The most older loads that one shadow keeps, which about doubles its memory.
const MAX_OLDER_LOADS: usize = 4096;

/// One access. A time of 0 means none.
#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    group: u32,
    pub(super) time: u32,
    /// The site, the lane, and a flag.
    packed: u32,
}

impl Access {
    /// On a store: another invocation stored the same value. On a load: it follows the
    /// invocation's own store.
    const FLAG: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn group(self) -> u32 {
        self.group
    }

    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.packed as usize % MAX_LANES
    }

    #[inline(always)]
    fn flagged(self, is_set: bool) -> Self {
        Self { packed: self.packed | if is_set { Self::FLAG } else { 0 }, ..self }
    }

    fn is_flagged(self) -> bool {
        self.packed & Self::FLAG != 0
    }

    fn side(self, action: Action) -> RacingAccess {
        let by = Invocation { group: self.group, lane: self.lane() as u32 };
        RacingAccess { by, site: (self.packed & !Self::FLAG) / MAX_LANES as u32, action }
    }
}

/// The current access, with the state needed to check it against earlier ones.
#[derive(Clone, Copy)]
pub(super) struct CurrentAccess<'a> {
    ordering: &'a Ordering,
    kind: MemoryKind,
    is_coherent: bool,
    access: Access,
}

/// The earlier access that the current one races with, if any.
pub(super) type Conflict = Option<(RaceReason, RacingAccess)>;

impl<'a> CurrentAccess<'a> {
    #[inline(always)]
    pub(super) fn new(
        ordering: &'a Ordering,
        kind: MemoryKind,
        is_coherent: bool,
        site: SiteId,
        lane: usize,
    ) -> Self {
        let packed = site * MAX_LANES as u32 + lane as u32;
        Self {
            ordering,
            kind,
            is_coherent,
            access: Access { group: ordering.group, time: ordering.now, packed },
        }
    }

    /// The fast test that `earlier` is ordered before this access, which nearly every access
    /// passes.
    #[inline(always)]
    fn is_clearly_after(&self, earlier: Access) -> bool {
        let is_own = earlier.lane() == self.access.lane();
        match self.kind {
            MemoryKind::Shared => earlier.time < self.ordering.last_barrier || is_own,
            _ => earlier.time == 0 || is_own && earlier.group == self.access.group,
        }
    }

    #[inline(always)]
    fn against(&self, earlier: Access, action: Action) -> Conflict {
        if self.is_clearly_after(earlier) { None } else { self.judge(earlier, action) }
    }

    #[inline(never)]
    fn judge(&self, earlier: Access, action: Action) -> Conflict {
        let reason = match self.ordering.order(earlier, action, self.kind, self.access.lane()) {
            Order::Racing(reason) => reason,
            Order::Acquired if action == Action::Store && !self.is_coherent => {
                RaceReason::NotCoherent
            }
            Order::Acquired | Order::Ordered => return None,
        };
        Some((reason, earlier.side(action)))
    }

    #[inline(always)]
    fn against_both(&self, [newer, older]: [Access; 2], action: Action) -> Conflict {
        more_serious(self.against(older, action), self.against(newer, action))
    }

    /// An invocation that has used the result of the newest atomic on a word is ordered after all
    /// of them.
    fn against_atomics(&self, atomics: [Access; 2]) -> Conflict {
        let newest = atomics[0];
        let lane = self.access.lane();
        let is_last =
            newest.group == self.access.group && newest.time <= self.ordering.acquired_by(lane);
        let is_own = newest.lane() == lane || newest.time < self.ordering.last_barrier;
        if is_last && is_own { None } else { self.against_both(atomics, Action::Atomic) }
    }

    /// Returns the access of another group that no longer has a place.
    #[inline(always)]
    fn remember(&self, pair: &mut [Access; 2], access: Access) -> Option<Access> {
        let newer = std::mem::replace(&mut pair[0], access);
        if self.is_clearly_after(newer) {
            return None;
        }
        // Prefer to keep an access from another group, since no barrier can order it.
        let is_foreign = |it: Access| {
            self.kind != MemoryKind::Shared && it.time != 0 && it.group != access.group
        };
        if is_foreign(newer) || !is_foreign(pair[1]) && newer.time >= self.ordering.last_barrier {
            return Some(std::mem::replace(&mut pair[1], newer)).filter(|&it| is_foreign(it));
        }
        None
    }
}

#[inline(always)]
fn more_serious(a: Conflict, b: Conflict) -> Conflict {
    match (a, b) {
        (Some((first, _)), Some((second, _))) if second < first => b,
        _ => a.or(b),
    }
}

pub(super) struct Shadow {
    stores: Vec<Access>,
    /// These two are empty until they are needed.
    loads: Vec<[Access; 2]>,
    atomics: Vec<[Access; 2]>,
    /// For each word, the loads of earlier groups that `loads` has no room for, and their count.
    older_loads: HashMap<usize, Vec<Access>>,
    older_load_count: usize,
    /// The word, the group and the lane of each recent store that repeated another's value.
    same_value: HashSet<(usize, u32, usize)>,
}

impl Shadow {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            stores: vec![Access::default(); cells],
            loads: Vec::new(),
            atomics: Vec::new(),
            older_loads: HashMap::new(),
            older_load_count: 0,
            same_value: Default::default(),
        }
    }

    /// A fast path for the common accesses to shared memory: those that follow only a barrier, or
    /// the invocation's own accesses.
    pub(super) fn quick(&mut self, ordering: &Ordering, site: SiteId) -> QuickShadow<'_> {
        if self.loads.is_empty() {
            self.loads = vec![Default::default(); self.stores.len()];
        }
        let access = CurrentAccess::new(ordering, MemoryKind::Shared, true, site, 0).access;
        let stores = &mut self.stores[..];
        let loads = &mut self.loads[..];
        let atomics = &self.atomics[..];
        let instruction = SharedInstruction { access, last_barrier: ordering.last_barrier };
        QuickShadow { stores, loads, atomics, instruction }
    }

    pub(super) fn load(&mut self, cell: usize, current: &CurrentAccess) -> Conflict {
        let store = self.stores[cell];
        let access = current.access;
        let mut conflict = current.against(store, Action::Store);
        let mut follows_own_store =
            store.time != 0 && store.lane() == access.lane() && store.group == access.group;
        if store.is_flagged()
            && conflict.is_some()
            && self.same_value.contains(&(cell, access.group, access.lane()))
        {
            conflict = None;
            follows_own_store = true;
        }
        if let Some(&atomics) = self.atomics.get(cell) {
            conflict = more_serious(conflict, current.against_atomics(atomics));
        }
        if self.loads.is_empty() {
            self.loads = vec![Default::default(); self.stores.len()];
        }
        let older = current.remember(&mut self.loads[cell], access.flagged(follows_own_store));
        if let Some(older) = older
            && current.ordering.has_releases()
            && self.older_load_count < MAX_OLDER_LOADS
        {
            self.older_loads.entry(cell).or_default().push(older);
            self.older_load_count += 1;
        }
        conflict
    }

    /// Checks a write against the older loads of its word, and forgets them.
    #[inline(always)]
    fn against_older_loads(&mut self, cell: usize, current: &CurrentAccess) -> Conflict {
        if self.older_load_count == 0 {
            return None;
        }
        let loads = self.older_loads.remove(&cell)?;
        self.older_load_count -= loads.len();
        loads.into_iter().find_map(|load| current.against(load, Action::Load))
    }

    /// `keeps_value` says that the word already holds what is stored.
    pub(super) fn store(
        &mut self,
        cell: usize,
        current: &CurrentAccess,
        keeps_value: bool,
    ) -> Conflict {
        let store = self.stores[cell];
        let access = current.access;
        let mut conflict = current.against(store, Action::Store);
        let is_repeat =
            keeps_value && conflict.is_some_and(|(reason, _)| reason < RaceReason::WeakFence);
        if is_repeat {
            conflict = conflict.map(|(_, side)| (RaceReason::SameValue, side));
            self.note_repeat(cell, [store, access]);
        }
        if let Some(loads) = self.loads.get(cell) {
            // An invocation that stored this value and read it back is unaffected if it is stored
            // again.
            let loads = loads
                .map(|load| if is_repeat && load.is_flagged() { Access::default() } else { load });
            conflict = more_serious(current.against_both(loads, Action::Load), conflict);
        }
        if !is_repeat {
            conflict = more_serious(conflict, self.against_older_loads(cell, current));
        }
        if let Some(&atomics) = self.atomics.get(cell) {
            conflict = more_serious(conflict, current.against_atomics(atomics));
        }
        self.stores[cell] = access.flagged(is_repeat);
        conflict
    }

    fn note_repeat(&mut self, cell: usize, stores: [Access; 2]) {
        const MAX_KEPT: usize = 1 << 16;
        if self.same_value.len() > MAX_KEPT {
            self.same_value.retain(|&(_, group, _)| group == stores[1].group);
        }
        self.same_value.extend(stores.map(|store| (cell, store.group, store.lane())));
    }

    pub(super) fn atomic(&mut self, cell: usize, current: &CurrentAccess) -> Conflict {
        let loads =
            self.loads.get(cell).and_then(|&loads| current.against_both(loads, Action::Load));
        let loads = more_serious(loads, self.against_older_loads(cell, current));
        if self.atomics.is_empty() {
            self.atomics = vec![Default::default(); self.stores.len()];
        }
        current.remember(&mut self.atomics[cell], current.access);
        more_serious(self.load_cas_seed(cell, current), loads)
    }

    /// A read that races with a plain store, but not with an atomic.
    pub(super) fn load_cas_seed(&self, cell: usize, current: &CurrentAccess) -> Conflict {
        // An atomic bypasses the caches, so it needs no `coherent`.
        current
            .against(self.stores[cell], Action::Store)
            .filter(|(reason, _)| *reason != RaceReason::NotCoherent)
    }
}

/// Each method records clearly ordered accesses and returns true, or returns false to leave them to
/// [`Shadow`]. To record an access twice does no harm.
pub(super) struct QuickShadow<'a> {
    stores: &'a mut [Access],
    loads: &'a mut [[Access; 2]],
    atomics: &'a [[Access; 2]],
    instruction: SharedInstruction,
}

impl QuickShadow<'_> {
    #[inline(always)]
    pub(super) fn load(&mut self, cell: usize, lane: usize) -> bool {
        self.follows_atomics(cell)
            && self.instruction.load(self.stores[cell], &mut self.loads[cell], lane)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, cell: usize, lane: usize) -> bool {
        self.follows_atomics(cell)
            && self.instruction.store(&mut self.stores[cell], &self.loads[cell], lane)
    }

    /// Consecutive lanes load consecutive cells.
    pub(super) fn load_row(&mut self, cells: Range<usize>, lanes: Range<usize>) -> bool {
        let mut row = self.stores[cells.clone()].iter().zip(&mut self.loads[cells]).zip(lanes);
        self.atomics.is_empty()
            && row.all(|((&store, loads), lane)| self.instruction.load(store, loads, lane))
    }

    pub(super) fn store_row(&mut self, cells: Range<usize>, lanes: Range<usize>) -> bool {
        let mut row = self.stores[cells.clone()].iter_mut().zip(&self.loads[cells]).zip(lanes);
        self.atomics.is_empty()
            && row.all(|((store, loads), lane)| self.instruction.store(store, loads, lane))
    }

    #[inline(always)]
    fn follows_atomics(&self, cell: usize) -> bool {
        self.atomics.get(cell).is_none_or(|it| it[0].time < self.instruction.last_barrier)
    }
}

/// One load or store of shared memory, which every lane makes at the same time.
#[derive(Clone, Copy)]
struct SharedInstruction {
    /// The access as lane 0 would make it.
    access: Access,
    last_barrier: u32,
}

impl SharedInstruction {
    #[inline(always)]
    fn by(self, lane: usize) -> Access {
        Access { packed: self.access.packed + lane as u32, ..self.access }
    }

    #[inline(always)]
    fn follows(self, earlier: Access, lane: usize) -> bool {
        earlier.time < self.last_barrier || earlier.lane() == lane
    }

    #[inline(always)]
    fn load(self, store: Access, [newer, older]: &mut [Access; 2], lane: usize) -> bool {
        if !self.follows(store, lane) {
            return false;
        }
        if !self.follows(*newer, lane) {
            *older = *newer;
        }
        let follows_own_store = store.time >= self.last_barrier;
        *newer = self.by(lane).flagged(follows_own_store);
        true
    }

    #[inline(always)]
    fn store(self, store: &mut Access, &[newer, older]: &[Access; 2], lane: usize) -> bool {
        let is_ordered =
            self.follows(*store, lane) && self.follows(newer, lane) && self.follows(older, lane);
        if is_ordered {
            *store = self.by(lane);
        }
        is_ordered
    }
}
