//! Empties each scope of each barrier in turn, and expects validation to report a hazard.

mod host;
mod ping_pong;
pub mod scenario;
pub mod survivors;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Mutex,
    thread,
};

use afterimage::{
    Access, Ring, effects,
    host::{Frames, GpuOptions, Message},
    media::Pack,
    sync::Scope,
};

use self::{
    host::{clear, frame_buffer, tiny},
    scenario::{Mutant, Scenario, reports},
    survivors::SURVIVORS,
};
use crate::{
    announce, has_transfer_queue, layer_sees_hazards,
    program::{Program, barriers},
    skip, source,
};

const LEAST_SCORE: f64 = 0.9;

/// What became of one mutant.
struct Outcome {
    barrier: String,
    scope: Scope,
    run: String,
    caught: bool,
}

/// Two submits whose shaders write one buffer, with no barrier between them.
fn canary(waits_between: bool) -> Vec<Message> {
    reports(GpuOptions::default(), |gpu| {
        let (context, desc, writer) = (gpu.context(), tiny().frame_desc(), Access::COLOR_ATTACHMENT);
        let (mut ring, pack) = (Ring::new(context, "ring", desc, 1)?, Pack::new(context, desc, &tiny())?);
        let bytes = frame_buffer(gpu)?;
        // SAFETY: the frames are dropped first, and nothing reads the buffer.
        let mut frames = unsafe { Frames::new(gpu, gpu.queue(), if waits_between { 1 } else { 2 })? };
        (0..2).try_for_each(|_| {
            frames.submit(|recorder, _| {
                ring.write(recorder, writer, |recorder, slot| clear(recorder, slot.attachment, writer));
                pack.record(recorder, &ring, &bytes)
            })
        })
    })
    .unwrap()
}

#[test]
fn every_barrier_is_needed() {
    if !layer_sees_hazards() {
        return skip("the mutation test, which needs a newer validation layer");
    }
    assert!(canary(false).iter().any(Message::is_hazard), "the layer missed a planted hazard");
    assert_eq!(canary(true), [], "the canary is a hazard only with no wait");

    let folder = tempfile::tempdir().unwrap();
    let files: Vec<String> = scenario::write_files(folder.path());
    let names: Vec<&str> = effects::all().iter().map(|effect| effect.name()).collect();
    let scenarios: Vec<Scenario> =
        [scenario::plumbing(), in_parallel(&names, |name| scenario::of_effect(name, &files))].concat();
    let mut outcomes: Vec<Outcome> = in_parallel(&scenarios, |scenario| {
        let outcome = |mutant: Mutant| Outcome {
            caught: scenario.catches(&mutant),
            run: format!("on {} in {scenario}", mutant.resource),
            barrier: mutant.barrier,
            scope: mutant.scope,
        };
        scenario.mutants().unwrap().into_iter().map(outcome).collect()
    });

    let mut out_of_reach: Vec<&str> = Vec::new();
    match Program::with_display() {
        Some(program) => outcomes.extend(in_the_window(&program, &outcomes)),
        None => {
            skip("the barriers of the window, for want of Xvfb, or of a device that presents to it");
            out_of_reach.extend(["src/present", "src/app/play"]);
        }
    }
    let reached: BTreeSet<&str> = outcomes.iter().map(|outcome| &*outcome.barrier).collect();
    let changes_owner: bool = has_transfer_queue();
    let (excused, missed): (Vec<source::Site>, Vec<source::Site>) =
        source::barriers().into_iter().filter(|site| !reached.contains(&*site.name)).partition(|site| {
            site.moves_ownership() && !changes_owner
                || out_of_reach.iter().any(|folder| site.file.starts_with(folder))
        });

    let scores: [f64; 2] = report(&outcomes, &excused);
    let surprises: Vec<String> = outcomes.iter().filter_map(surprise).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert!(missed.is_empty(), "no scenario reaches {missed:#?}");
    assert!(scores.iter().all(|&score| score >= LEAST_SCORE), "the score is too low");
}

#[test]
fn each_listed_survivor_exists() {
    let sites: Vec<source::Site> = source::barriers();
    for barrier in SURVIVORS.iter().flat_map(|survivor| survivor.barriers) {
        assert!(sites.iter().any(|site| site.name == *barrier), "{barrier} is gone");
    }
}

/// The barriers that only `play` has, through `afterimage trace --window`.
fn in_the_window(program: &Program, known: &[Outcome]) -> Vec<Outcome> {
    let mut mutants: BTreeSet<(String, Scope)> = BTreeSet::new();
    for barrier in barriers(&program.timeline("--window")) {
        let name: &str = barrier["name"].as_str().unwrap();
        let scopes = Scope::BOTH.into_iter().filter(|scope| barrier[scope.to_string()]["stages"] != "NONE");
        if known.iter().all(|outcome| outcome.barrier != name) {
            mutants.extend(scopes.map(|scope| (name.to_owned(), scope)));
        }
    }
    let outcome = |(barrier, scope): (String, Scope)| {
        let caught: bool = program.breaks(&format!("--window --break {barrier} --scope {scope}"));
        Outcome { barrier, scope, run: "in the window".to_owned(), caught }
    };
    mutants.into_iter().map(outcome).collect()
}

fn surprise(Outcome { barrier, scope, run, caught }: &Outcome) -> Option<String> {
    let what: &str = match (caught, SURVIVORS.iter().any(|survivor| survivor.covers(barrier, *scope, run))) {
        (false, false) => "survived; remove it, or list it in survivors.rs with its reason",
        (true, true) => "was caught; take it out of survivors.rs",
        _ => return None,
    };
    Some(format!("the {scope} scope of {barrier} {run} {what}"))
}

/// Prints and returns two scores. The first counts a scope once, however many effects share its barrier.
fn report(outcomes: &[Outcome], excused: &[source::Site]) -> [f64; 2] {
    let mut scopes: BTreeMap<(&str, Scope), [usize; 2]> = BTreeMap::new();
    for outcome in outcomes {
        scopes.entry((&outcome.barrier, outcome.scope)).or_default()[usize::from(outcome.caught)] += 1;
    }
    let needed: usize = scopes.values().filter(|[_, caught]| *caught > 0).count();
    let caught: usize = outcomes.iter().filter(|outcome| outcome.caught).count();
    let scores: [f64; 2] = [needed as f64 / scopes.len() as f64, caught as f64 / outcomes.len() as f64];

    let mut lines: Vec<String> = vec![
        format!(
            "mutation score: {needed} of {} barrier scopes caught ({:.1}%)",
            scopes.len(),
            100.0 * scores[0]
        ),
        format!(
            "  counting every effect, stage and resource apart: {caught} of {} ({:.1}%)",
            outcomes.len(),
            100.0 * scores[1]
        ),
    ];
    for ((barrier, scope), [survived, caught]) in
        scopes.into_iter().filter(|(_, [survived, _])| *survived > 0)
    {
        lines.push(format!("  {barrier}, {scope}: survived {survived} of {} runs", survived + caught));
    }
    let names: Vec<&str> = excused.iter().map(|site| &*site.name).collect();
    lines.extend(
        (!names.is_empty()).then(|| {
            format!("  not exercised, for want of a transfer queue or a window: {}", names.join(", "))
        }),
    );
    announce(&lines.join("\n"));
    scores
}

/// Joins the results in the order of `items`.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Vec<R> + Sync) -> Vec<R> {
    let (waiting, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(BTreeMap::new()));
    let next = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(4) {
            scope.spawn(|| {
                while let Some((index, item)) = next() {
                    let results: Vec<R> = work(item);
                    done.lock().unwrap().insert(index, results);
                }
            });
        }
    });
    done.into_inner().unwrap().into_values().flatten().collect()
}
