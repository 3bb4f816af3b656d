//! Cuts a timeline's resources into lanes: one for each buffer, image and slot of a ring.

use std::{collections::BTreeSet, ops::Range};

use super::timeline::{Part, Step, Timeline};

/// Of a longer ring, neighbouring slots that no event tells apart share a lane.
const MOST_SLOTS: u32 = 8;

/// The lanes in order. Those of one resource are together.
pub(super) struct Lanes(pub(super) Vec<Part>);

impl Lanes {
    pub(super) fn of(timeline: &Timeline) -> Self {
        // Each resource, and the layers at which a lane of it begins or ends.
        let mut resources: Vec<(&str, BTreeSet<u32>)> = Vec::new();
        let parts = timeline.steps().flat_map(|step| match step {
            Step::Barrier(barrier) => std::slice::from_ref(&barrier.on),
            Step::Pass { binds, .. } => binds,
            _ => &[],
        });
        for Part { resource, layers } in parts {
            let cuts = layers.iter().flat_map(|&[first, last]| [first, last + 1]);
            match resources.iter_mut().find(|(known, _)| known == resource) {
                Some((_, known)) => known.extend(cuts),
                None => resources.push((resource, cuts.collect())),
            }
        }
        // Images first, and namesakes side by side.
        let family = |name: &str| -> String { name.split(" #").next().unwrap_or(name).to_owned() };
        let families: Vec<String> = resources.iter().map(|(name, _)| family(name)).collect();
        resources.sort_by_cached_key(|(name, cuts)| {
            (cuts.is_empty(), families.iter().position(|known| *known == family(name)))
        });

        let mut lanes: Vec<Part> = Vec::new();
        for (name, cuts) in resources {
            let lane = |layers: Option<[u32; 2]>| Part { resource: name.to_owned(), layers };
            let cuts: Vec<u32> = match cuts.last() {
                Some(&layers) if layers <= MOST_SLOTS => (0..=layers).collect(),
                _ => cuts.into_iter().collect(),
            };
            lanes.extend(cuts.is_empty().then(|| lane(None)));
            lanes.extend(cuts.windows(2).map(|pair| lane(Some([pair[0], pair[1] - 1]))));
        }
        Self(lanes)
    }

    /// The lanes that `part` covers.
    pub(super) fn covered_by(&self, part: &Part) -> Range<usize> {
        let covers = |lane: &Part| {
            let overlaps =
                |([first, last], [start, _]): ([u32; 2], [u32; 2])| (first..=last).contains(&start);
            lane.resource == part.resource && part.layers.zip(lane.layers).is_none_or(overlaps)
        };
        let first: usize = self.0.iter().position(covers).unwrap_or(0);
        first..first + self.0[first..].iter().take_while(|lane| covers(lane)).count()
    }

    /// The resource's name, with the layers if it has several.
    pub(super) fn label(&self, Part { resource, layers }: &Part) -> String {
        let layered: bool = self
            .0
            .iter()
            .any(|lane| lane.resource == *resource && lane.layers.is_some_and(|[_, last]| last > 0));
        match layers.filter(|_| layered) {
            Some([first, last]) if first == last => format!("{resource} [{first}]"),
            Some([first, last]) => format!("{resource} [{first}–{last}]"),
            None => resource.clone(),
        }
    }

    /// The labels of a pass's bindings.
    pub(super) fn labels(&self, parts: &[Part]) -> String {
        parts.iter().map(|part| self.label(part)).collect::<Vec<String>>().join(", ")
    }
}
