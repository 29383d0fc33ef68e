//! The two passes of merging.

use std::mem::take;

use gaborface_tensor::{Watcher, simd};
use rayon::prelude::*;

use super::group::{Group, Traits};
use super::linkage::Linkage;
use super::neighbours::{NEIGHBOURS, Neighbour, nearest};
use crate::error::Result;
use crate::open_set::Likeness;
use crate::templates::Templates;
use crate::watching::report;

/// Crowding is the mean over so many of the nearest other groups, after the very nearest, which is
/// often the same person.
const CROWD: usize = 5;

/// The faces of so large a group may have no neighbours but each other, so it seeks its own.
const LARGE: usize = NEIGHBOURS / 2;

/// Two faces whose groups might merge, the lower first.
type Edge = [u32; 2];

/// Every group, single faces too. `photos` numbers each face's photo, in order.
pub(super) fn groups(
    linkage: &Linkage<'_>,
    templates: &Templates,
    photos: &[usize],
    watcher: Option<&Watcher<'_>>,
) -> Result<Vec<Group>> {
    let lists = nearest(linkage.model, templates, templates.len(), ("comparing", watcher))?;
    let edges = edges(linkage, &lists, |face| face as u32);
    let pass = |traits: &(dyn Fn(usize) -> Traits + Sync)| -> Result<Partition<'_>> {
        let single = |face: usize| {
            let is_shared = |other| photos.get(other) == Some(&photos[face]);
            let is_shared = is_shared(face.wrapping_sub(1)) || is_shared(face + 1);
            Group::of_face(face, is_shared.then_some(photos[face]), traits(face))
        };
        let groups = (0..templates.len()).into_par_iter().map(single).collect();
        let owners = (0..templates.len() as u32).collect();
        let mut partition = Partition { linkage, templates, watcher, groups, owners };
        partition.settle(edges.clone())?;
        Ok(partition)
    };
    let owners = pass(&|face| linkage.traits(templates, face))?.owners;
    let mut groups = pass(&|face| crowded(linkage, templates, face, &lists[face], &owners))?.groups;
    groups.retain(|group| !group.faces.is_empty());
    Ok(groups)
}

/// The edges in `lists`, whose rows stand for the faces that `face_of` gives.
fn edges(
    linkage: &Linkage<'_>,
    lists: &[Vec<Neighbour>],
    face_of: impl Fn(usize) -> u32,
) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (row, list) in lists.iter().enumerate() {
        let linked = list.iter().filter(|(score, _)| linkage.may_link(*score));
        edges.extend(linked.map(|&(_, other)| [face_of(row), face_of(other as usize)]));
    }
    edges
}

/// A face's traits, with the crowding that its `neighbours` show once their `owners` are known.
fn crowded(
    linkage: &Linkage<'_>,
    templates: &Templates,
    face: usize,
    neighbours: &[Neighbour],
    owners: &[u32],
) -> Traits {
    let (traits, direction) = (linkage.traits(templates, face), templates.direction(face));
    let closeness = |&(score, other): &Neighbour| {
        let cosine = simd::dot(&direction, &templates.direction(other as usize));
        linkage.closeness(Likeness { cosine, score })
    };
    let mut seen = vec![owners[face]];
    let strangers = neighbours.iter().filter(|&&(_, other)| {
        let is_new = !seen.contains(&owners[other as usize]);
        seen.push(owners[other as usize]);
        is_new
    });
    // Whoever did not make a full list is no closer than its last.
    let unseen = neighbours.get(NEIGHBOURS - 1).map_or(f32::MAX, closeness).min(traits.crowding);
    let crowd = strangers.skip(1).map(closeness).chain(std::iter::repeat(unseen)).take(CROWD);
    Traits { crowding: crowd.sum::<f32>() / CROWD as f32, ..traits }
}

/// The groups so far. Each stands at the place of one of its faces, and the other places are empty.
struct Partition<'a> {
    linkage: &'a Linkage<'a>,
    templates: &'a Templates,
    watcher: Option<&'a Watcher<'a>>,
    groups: Vec<Group>,
    /// The place of each face's group.
    owners: Vec<u32>,
}

impl Partition<'_> {
    /// Merges until nothing clears the bar.
    fn settle(&mut self, mut edges: Vec<Edge>) -> Result<()> {
        // The size of each group when its edges were last judged, and when it last sought more.
        let (mut judged, mut sought) = (vec![0; self.groups.len()], vec![0; self.groups.len()]);
        loop {
            report(self.watcher, "grouping", 0, 1)?;
            self.contract(&mut edges);
            let has_grown = |&place: &u32| self.size(place) != judged[place as usize];
            let mut open =
                Vec::from_iter(edges.iter().copied().filter(|ends| ends.iter().any(has_grown)));
            judged = self.groups.iter().map(|group| group.faces.len()).collect();
            if open.is_empty() {
                open = self.edges_of_large_groups(&mut sought)?;
                if open.is_empty() {
                    return Ok(());
                }
                self.contract(&mut open);
                edges.extend(&open);
            }
            self.merge_along(&open);
        }
    }

    fn size(&self, place: u32) -> usize {
        self.groups[place as usize].faces.len()
    }

    /// Leaves one edge for each pair of groups, between their places.
    fn contract(&self, edges: &mut Vec<Edge>) {
        edges.retain_mut(|edge| {
            let [a, b] = edge.map(|face| self.owners[face as usize]);
            *edge = [a.min(b), a.max(b)];
            a != b
        });
        edges.par_sort_unstable();
        edges.dedup();
    }

    /// The margin of two groups that may merge.
    fn margin(&self, places: Edge) -> Option<f32> {
        let [a, b] = places.map(|place| &self.groups[place as usize]);
        let product = simd::dot(&a.sum(self.templates), &b.sum(self.templates));
        Some(self.linkage.margin(a, b, product))
            .filter(|&margin| margin >= 0.0 && !a.shares_a_photo(b))
    }

    /// The widest margin goes first. Each merge is judged again, on the groups as they have become.
    fn merge_along(&mut self, edges: &[Edge]) {
        let mut passed: Vec<(f32, Edge)> =
            edges.par_iter().filter_map(|&edge| Some((self.margin(edge)?, edge))).collect();
        passed.par_sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, edge) in passed {
            let mut places @ [a, b] = edge.map(|face| self.owners[face as usize]);
            if a != b && self.margin(places).is_some() {
                places.sort_by_key(|&place| self.size(place));
                let smaller = take(&mut self.groups[places[0] as usize]);
                smaller.faces.iter().for_each(|&face| self.owners[face] = places[1]);
                self.groups[places[1] as usize].absorb(smaller, self.templates);
            }
        }
    }

    /// Searches among all groups for each large one that has doubled since it last `sought`.
    fn edges_of_large_groups(&self, sought: &mut [usize]) -> Result<Vec<Edge>> {
        let places = (0..self.groups.len() as u32).filter(|&place| self.size(place) > 0);
        let (mut places, rest): (Vec<u32>, Vec<u32>) =
            places.partition(|&place| self.size(place) >= LARGE.max(2 * sought[place as usize]));
        let (model, seekers) = (self.linkage.model, places.len());
        if seekers == 0 {
            return Ok(Vec::new());
        }
        places.iter().for_each(|&place| sought[place as usize] = self.size(place));
        places.extend(rest);
        let mut pooled = model.no_templates();
        for &place in &places {
            pooled
                .append(&self.templates.select(&self.groups[place as usize].faces).pooled()?.0)?;
        }
        let lists = nearest(model, &pooled, seekers, ("comparing groups", self.watcher))?;
        Ok(edges(self.linkage, &lists, |row| places[row]))
    }
}
