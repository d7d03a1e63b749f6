//! Which clause of the old version became which of the new.
//!
//! Clauses that are told by words of their own are paired first, wherever they stand. The longest
//! row of those that keeps its order has stayed, and the others have moved. What is left between
//! two that stayed is paired by its order and its likeness.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use similar::DiffOp;

use crate::{
    clauses::Clause,
    edits,
    tokens::{Text, hash},
};

/// Two words in a row are a clause's own if no more clauses of a version have them.
const RARE: usize = 2;
/// Two clauses are one if they share so many of those, and this share of what the shorter has.
const FEWEST_SHARED: usize = 4;
const OWN_SHARE: f64 = 0.6;
/// Of two clauses at the same place, this share of the words must be the same.
const LEAST_LIKENESS: f64 = 0.45;
/// A clause is held against so many on each side of its own place.
const REACH: usize = 12;

/// Clauses of the old version and of the new, by index. Either side has several where the two
/// could not be cut alike.
#[derive(Debug, Clone)]
pub(crate) struct Pair {
    pub clauses: [Range<usize>; 2],
    pub has_moved: bool,
}

type Link = [usize; 2];

/// In the new version's order.
pub(crate) fn pair(texts: &[Text; 2], clauses: &[Vec<Clause>; 2]) -> Vec<Pair> {
    let keys =
        [0, 1].map(|side| Vec::from_iter(clauses[side].iter().map(|it| texts[side].keys(it))));
    let hashes = keys.each_ref().map(|all| Vec::from_iter(all.iter().map(hash)));
    let is_free = keys.each_ref().map(|all| vec![true; all.len()]);
    let mut pairing = Pairing { texts, clauses, keys, hashes, is_free, links: Vec::new() };

    pairing.link_unique();
    pairing.link_by_own_words();
    pairing.each_gap(Pairing::link_equal);
    pairing.link_unique();
    pairing.link_broken();
    pairing.each_gap(Pairing::link_alike);

    let stayed = HashSet::<Link>::from_iter(in_order(&pairing.links));
    let pair = |link: &Link| Pair {
        clauses: link.map(|at| at..at + 1),
        has_moved: !stayed.contains(link),
    };
    let mut pairs = Vec::from_iter(pairing.links.iter().map(pair));
    pairs.sort_by_key(|it| it.clauses[1].start);
    pairs.iter_mut().for_each(|pair| pairing.widen(pair));
    pairs.dedup_by(|next, pair| pairing.join(pair, next));
    pairs
}

/// The tokens of a stretch of clauses on each side.
pub(crate) fn tokens_of(clauses: &[Vec<Clause>; 2], own: &[Range<usize>; 2]) -> [Range<usize>; 2] {
    [0, 1].map(|side| match &clauses[side][own[side].clone()] {
        [] => 0..0,
        all => all[0].start..all[all.len() - 1].end,
    })
}

struct Pairing<'a> {
    texts: &'a [Text<'a>; 2],
    clauses: &'a [Vec<Clause>; 2],
    /// These three have an entry for each clause of each side.
    keys: [Vec<Vec<u64>>; 2],
    hashes: [Vec<u64>; 2],
    is_free: [Vec<bool>; 2],
    links: Vec<Link>,
}

impl Pairing<'_> {
    fn link(&mut self, link @ [old, new]: Link) {
        if self.is_free[0][old] && self.is_free[1][new] {
            (self.is_free[0][old], self.is_free[1][new]) = (false, false);
            self.links.push(link);
        }
    }

    fn free(&self, side: usize, within: Range<usize>) -> Vec<usize> {
        within.filter(|&at| self.is_free[side][at]).collect()
    }

    /// Those that are the same, and that each side has left only once.
    fn link_unique(&mut self) {
        let mut holders = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for side in [0, 1] {
            for at in self.free(side, 0..self.keys[side].len()) {
                holders.entry(self.hashes[side][at]).or_default()[side].push(at);
            }
        }
        for [old, new] in holders.into_values() {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                self.link([old, new]);
            }
        }
    }

    /// One that the other version has in two pieces. Its second piece is taken in later.
    fn link_broken(&mut self) {
        for (side, other) in [(0, 1), (1, 0)] {
            let whole = self.free(side, 0..self.keys[side].len()).into_iter();
            let whole =
                HashMap::<u64, usize>::from_iter(whole.map(|at| (self.hashes[side][at], at)));
            for two in self.free(other, 0..self.keys[other].len()).windows(2) {
                let joined = hash(self.keys[other][two[0]..two[0] + 2].concat());
                if let Some(&at) = whole.get(&joined).filter(|_| two[0] + 1 == two[1]) {
                    self.link(if side == 0 { [at, two[0]] } else { [two[0], at] });
                }
            }
        }
    }

    fn link_by_own_words(&mut self) {
        let mut holders = HashMap::<&[u64], [Vec<usize>; 2]>::new();
        for side in [0, 1] {
            for at in self.free(side, 0..self.keys[side].len()) {
                holders.extend(self.keys[side][at].windows(2).map(|it| (it, Default::default())));
            }
        }
        for side in [0, 1] {
            for (at, keys) in self.keys[side].iter().enumerate() {
                for words in keys.windows(2) {
                    let known = holders.get_mut(words).map(|it| &mut it[side]);
                    if let Some(known) = known.filter(|it| it.last() != Some(&at)) {
                        known.push(at);
                    }
                }
            }
        }
        let mut own = self.keys.each_ref().map(|all| vec![0; all.len()]);
        let mut shared = HashMap::<Link, usize>::new();
        for sides in holders.values().filter(|it| it.iter().all(|side| side.len() <= RARE)) {
            [0, 1]
                .into_iter()
                .for_each(|side| sides[side].iter().for_each(|&at| own[side][at] += 1));
            for &old in &sides[0] {
                sides[1].iter().for_each(|&new| *shared.entry([old, new]).or_default() += 1);
            }
        }
        let mut links = Vec::from_iter(shared.into_iter().filter(|&([old, new], count)| {
            count >= FEWEST_SHARED
                && count as f64 >= OWN_SHARE * own[0][old].min(own[1][new]) as f64
        }));
        links.sort_by_key(|&(link, count)| (Reverse(count), link));
        links.into_iter().for_each(|(link, _)| self.link(link));
    }

    /// Calls `link` with the free clauses between each two pairs that have stayed.
    fn each_gap(&mut self, link: fn(&mut Self, [Vec<usize>; 2])) {
        let mut start = [0, 0];
        for end in in_order(&self.links).into_iter().chain([self.keys.each_ref().map(Vec::len)]) {
            let free = [0, 1].map(|side| self.free(side, start[side]..end[side]));
            if free.iter().all(|it| !it.is_empty()) {
                link(self, free);
            }
            start = end.map(|at| at + 1);
        }
    }

    /// Those that a document repeats.
    fn link_equal(&mut self, mut free: [Vec<usize>; 2]) {
        let hashes = |free: &[Vec<usize>; 2], side: usize| {
            Vec::from_iter(free[side].iter().map(|&at| self.hashes[side][at]))
        };
        // Those with no twin would only slow the search down.
        for side in [0, 1] {
            let others = HashSet::<u64>::from_iter(hashes(&free, 1 - side));
            free[side].retain(|&at| others.contains(&self.hashes[side][at]));
        }
        for step in edits::steps(&hashes(&free, 0), &hashes(&free, 1)) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                (0..len)
                    .for_each(|at| self.link([free[0][old_index + at], free[1][new_index + at]]));
            }
        }
    }

    /// The most alike first, and none across another.
    fn link_alike(&mut self, [old, new]: [Vec<usize>; 2]) {
        let sorted = |side: usize, all: &[usize]| {
            let mut keys = Vec::from_iter(all.iter().map(|&at| self.keys[side][at].clone()));
            keys.iter_mut().for_each(|it| it.sort_unstable());
            keys
        };
        let (old_keys, new_keys, mut candidates) = (sorted(0, &old), sorted(1, &new), Vec::new());
        for (a, keys) in old_keys.iter().enumerate() {
            let middle = a * new.len() / old.len();
            let near = new_keys.iter().enumerate().take(middle + REACH + 1);
            let near = near.skip(middle.saturating_sub(REACH));
            candidates.extend(near.map(|(b, other)| (likeness(keys, other), a, b)));
        }
        candidates.retain(|it| it.0 >= LEAST_LIKENESS);
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen = BTreeMap::new();
        for (_, a, b) in candidates {
            let is_after = chosen.range(..=a).next_back().is_none_or(|(&at, &it)| at < a && it < b);
            if is_after && chosen.range(a..).next().is_none_or(|(_, &it)| it > b) {
                chosen.insert(a, b);
            }
        }
        chosen.into_iter().for_each(|(a, b)| self.link([old[a], new[b]]));
    }

    /// How many tokens differ.
    fn cost(&self, own: &[Range<usize>; 2]) -> usize {
        let [old, new] = tokens_of(self.clauses, own);
        let steps = edits::steps(&self.texts[0].keys(&old), &self.texts[1].keys(&new));
        let changed = steps.iter().filter(|it| !matches!(it, DiffOp::Equal { .. }));
        changed.map(|it| it.old_range().len() + it.new_range().len()).sum()
    }

    /// Takes in free neighbours, most of whose words the other side has in this very clause.
    fn widen(&mut self, pair: &mut Pair) {
        for (side, is_forward) in [(0, true), (0, false), (1, true), (1, false)] {
            loop {
                let Range { start, end } = pair.clauses[side];
                let next = if is_forward { Some(end) } else { start.checked_sub(1) };
                let Some(next) = next.filter(|&at| self.is_free[side].get(at) == Some(&true))
                else {
                    break;
                };
                let mut wider = pair.clauses.clone();
                wider[side] = start.min(next)..end.max(next + 1);
                if self.cost(&wider) + self.keys[side][next].len() / 3 >= self.cost(&pair.clauses) {
                    break;
                }
                (pair.clauses, self.is_free[side][next]) = (wider, false);
            }
        }
    }

    /// Makes one of two neighbours, if words have only gone from the end of one to the other.
    fn join(&self, pair: &mut Pair, next: &Pair) -> bool {
        let is_same = |it: &Pair| {
            let [old, new] = [0, 1].map(|side| &self.hashes[side][it.clauses[side].clone()]);
            old == new
        };
        let adjoins = [0, 1].iter().all(|&side| pair.clauses[side].end == next.clauses[side].start);
        if !adjoins || is_same(pair) || is_same(next) {
            return false;
        }
        let both = [0, 1].map(|side| pair.clauses[side].start..next.clauses[side].end);
        let (first, second) = (self.cost(&pair.clauses), self.cost(&next.clauses));
        let is_one = self.cost(&both) + first.min(second) < first + second;
        if is_one {
            pair.clauses = both;
        }
        is_one
    }
}

/// The longest row of links that rises on both sides.
fn in_order(links: &[Link]) -> Vec<Link> {
    let mut links = links.to_vec();
    links.sort_unstable();
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (at, link) in links.iter().enumerate() {
        let length = ends.partition_point(|&end| links[end][1] < link[1]);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&at| before[at]);
    Vec::from_iter(backwards.map(|at| links[at])).into_iter().rev().collect()
}

/// The share of their keys that both have. Each is sorted.
fn likeness(a: &[u64], b: &[u64]) -> f64 {
    let mut rest = b.iter().peekable();
    let shared = a.iter().filter(|&key| {
        while rest.next_if(|&it| it < key).is_some() {}
        rest.next_if(|&it| it == key).is_some()
    });
    2.0 * shared.count() as f64 / (a.len() + b.len()) as f64
}
