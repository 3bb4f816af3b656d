//! The runs whose barriers are weakened. No effect and no barrier is named here.

use std::{collections::BTreeSet, fs, path::Path, sync::Arc};

use afterimage::{
    Stage,
    effects::{self, AnyEffect, params::Kind},
    host::{Gpu, GpuOptions, Instance, InstanceOptions, Message, Validation},
    sync::{Event, Handle, Scope, Trace},
};
use ash::vk;

use super::{
    host::{Host, OWN_BARRIER, Source, Submits, tiny},
    ping_pong,
};
use crate::staging::{RoundTrip, stagings};

#[derive(Clone, Debug)]
pub enum Scenario {
    Host(Host),
    PingPong,
    Staging { always_copy: bool },
}

/// One scope of one barrier, on one resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mutant {
    pub barrier: String,
    pub scope: Scope,
    pub resource: String,
}

pub fn instance(validation: &Validation) -> Arc<Instance> {
    Instance::new(InstanceOptions { validation: Some(validation.clone()), ..Default::default() }).unwrap()
}

/// Runs `work`, and returns what the layer said. The instance is new too, because the layer stops
/// repeating a kind of report after a few.
pub fn reports(
    options: GpuOptions<'_>,
    work: impl FnOnce(&Gpu) -> afterimage::Result<()>,
) -> afterimage::Result<Vec<Message>> {
    let validation = Validation::default();
    work(&Gpu::open(&instance(&validation), None, options)?)?;
    Ok(validation.take())
}

impl Scenario {
    fn run(&self, trace: Trace, submits: Submits) -> afterimage::Result<(Vec<Event>, Vec<Message>)> {
        let (trace, always_copy) = (Arc::new(trace), matches!(self, Self::Staging { always_copy: true }));
        let options = GpuOptions { trace: Some(trace.clone()), always_copy, ..Default::default() };
        let messages: Vec<Message> = reports(options, |gpu| match self {
            Self::Host(host) => host.run(gpu, submits),
            Self::PingPong => ping_pong::run(gpu, submits),
            Self::Staging { .. } => {
                const FRAMES: usize = 4;
                let mut trip = RoundTrip::new(gpu, &tiny(), FRAMES)?;
                stagings(gpu, &tiny(), FRAMES)?.iter_mut().try_for_each(|pair| trip.submit(pair))
            }
        })?;
        Ok((trace.take(), messages))
    }

    /// Runs it with every barrier whole, which must be clean however it is submitted.
    pub fn events(&self) -> afterimage::Result<Vec<Event>> {
        let mut all: Vec<Event> = Vec::new();
        for submits in Submits::BOTH {
            let (events, messages) = self.run(Trace::default(), submits)?;
            assert!(messages.is_empty(), "{self}, with nothing weakened: {}", messages[0]);
            let mut after_a_wait = events.iter().skip_while(|event| !matches!(event, Event::HostWait(_)));
            assert!(
                !after_a_wait.any(|event| matches!(event, Event::Submit { .. })),
                "{self}: a wait would hide hazards"
            );
            all.extend(events);
        }
        Ok(all)
    }

    /// Two scenarios have a ring only as a prop. Its barriers are weakened in all the others.
    fn is_about(&self, resource: &str, handle: Handle) -> bool {
        match self {
            Self::Host(_) => true,
            Self::PingPong => resource.starts_with(ping_pong::NAME),
            // On some devices the semaphores of the copies mask the ring's barriers.
            Self::Staging { .. } => matches!(handle, Handle::Buffer(_)),
        }
    }

    /// The scopes that are not empty already.
    pub fn mutants(&self) -> afterimage::Result<BTreeSet<Mutant>> {
        let mut mutants = BTreeSet::new();
        for event in self.events()? {
            let Event::Barrier { name, resource, handle, from, to, .. } = event else { continue };
            for (scope, access) in Scope::BOTH.into_iter().zip([from, to]) {
                if name != OWN_BARRIER
                    && self.is_about(&resource, handle)
                    && access.stage != vk::PipelineStageFlags2::NONE
                {
                    mutants.insert(Mutant { barrier: name.to_owned(), scope, resource: resource.clone() });
                }
            }
        }
        Ok(mutants)
    }

    /// Whether the layer reports a hazard with that scope emptied.
    pub fn catches(&self, Mutant { barrier, scope, resource }: &Mutant) -> bool {
        Submits::BOTH.into_iter().any(|submits| {
            // SAFETY: nothing looks at the pictures.
            let trace: Trace = unsafe { Trace::weakening(barrier, *scope) }.only_on(resource);
            self.run(trace, submits).unwrap().1.iter().any(Message::is_hazard)
        })
    }
}

impl std::fmt::Display for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Host(Host { source, effect, stage, own_target }) => {
                let target: &str = if *own_target { ", into the host's image" } else { "" };
                write!(
                    f,
                    "{source:?} -> {} in the {stage} stage{target}",
                    effect.as_deref().unwrap_or("a copy")
                )
            }
            Self::PingPong => f.write_str("a host's own pair"),
            Self::Staging { always_copy } => write!(f, "upload and readback, always_copy: {always_copy}"),
        }
    }
}

/// Every way of giving the library frames and of taking them back, with no effect or the least one.
pub fn plumbing() -> Vec<Scenario> {
    let reads_motion =
        effects::all().into_iter().find(|effect| effect.needs_motion()).map(|effect| effect.to_string());
    let mut hosts: Vec<Host> = Vec::new();
    for samples in [1, 4] {
        hosts.push(Host { source: Source::Pushed(samples), ..Host::default() });
        hosts.extend([None, reads_motion.clone()].map(|effect| Host {
            source: Source::Scene(samples),
            effect,
            ..Host::default()
        }));
    }
    hosts.extend([Stage::Fragment, Stage::Compute].map(|stage| Host {
        stage,
        own_target: true,
        ..Host::default()
    }));
    let staging = [false, true].map(|always_copy| Scenario::Staging { always_copy });
    hosts.into_iter().map(Scenario::Host).chain([Scenario::PingPong]).chain(staging).collect()
}

pub fn alone(spec: &str, stage: Stage) -> Scenario {
    Scenario::Host(Host { effect: Some(spec.to_owned()), stage, ..Host::default() })
}

/// The effect called `name` alone and in both stages, in each variant that has barriers of its own.
pub fn of_effect(name: &str, files: &[String]) -> Vec<Scenario> {
    let (mut seen, mut scenarios) = (BTreeSet::new(), Vec::new());
    for spec in variants(&*effects::by_name(name).unwrap(), files) {
        // Some are refused: a value out of range, the wrong kind of file, or frames that do not suit.
        if alone(&spec, Stage::Fragment).mutants().is_ok_and(|mutants| seen.insert(mutants)) {
            scenarios.extend([Stage::Fragment, Stage::Compute].map(|stage| alone(&spec, stage)));
        }
    }
    assert!(!scenarios.is_empty(), "no variant of {name} runs");
    scenarios
}

/// The defaults, each preset, and each choice of one parameter.
fn variants(effect: &dyn AnyEffect, files: &[String]) -> Vec<String> {
    let words = |words: &[&str]| -> Vec<String> { words.iter().map(|&word| word.to_owned()).collect() };
    let mut settings: Vec<String> = vec![String::new()];
    settings.extend(effect.presets().iter().map(|preset| format!(":preset={}", preset.name)));
    for param in effect.params() {
        let values: Vec<String> = match param.kind {
            Kind::Integer => vec![(2 * param.default.parse::<u32>().unwrap() + 1).to_string()],
            Kind::Switch => words(&["true", "false"]),
            Kind::Keyword(keywords) | Kind::KeywordOrList(keywords) => words(keywords),
            Kind::KeywordOrFile(keywords) => [&words(keywords), files].concat(),
            Kind::File => files.to_vec(),
            Kind::Number | Kind::OptionalNumber | Kind::Colour | Kind::Colours => Vec::new(),
        };
        settings.extend(
            values
                .iter()
                .filter(|&value| *value != param.default)
                .map(|value| format!(":{}={value}", param.key)),
        );
    }
    settings.iter().map(|setting| format!("{}{setting}", effect.name())).collect()
}

/// A file of each kind that an effect might read.
pub fn write_files(folder: &Path) -> Vec<String> {
    let mut picture: Vec<u8> = Vec::new();
    png::Encoder::new(&mut picture, 2, 1).write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    let shader = |body: &str| format!("vec4 effect(ivec2 pixel) {{ return {body}; }}").into_bytes();
    let files = [
        ("gray.png", picture),
        ("history.glsl", shader("history(1, pixel)")),
        ("feedback.glsl", shader("max(history(0, pixel), previous(pixel))")),
    ];
    let write = |(name, bytes): (&str, Vec<u8>)| -> String {
        fs::write(folder.join(name), bytes).unwrap();
        folder.join(name).display().to_string()
    };
    files.map(write).to_vec()
}
