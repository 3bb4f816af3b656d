//! An effect with its state, usable without knowing its type.

use std::any::Any;

use super::{
    Effect, Job, Preset,
    params::{Kind, choose},
};
use crate::{
    Error, Result,
    history::{FrameDesc, MAX_HISTORY},
    sync::Recorder,
};

/// An effect's parameters and the state that it keeps. [`AnyEffect`] has its methods.
///
/// Use it on one device only.
pub struct Instance<E: Effect> {
    /// The parameters, which may change between any two frames.
    pub params: E,
    state: E::State,
}

/// One parameter, as help pages and control panels show it.
#[derive(Clone, Debug)]
pub struct Param {
    /// The name on the command line.
    pub key: String,
    /// What it does.
    pub help: &'static str,
    /// What sort of value it takes.
    pub kind: Kind,
    /// The least and greatest value, if it is a number.
    pub range: Option<[f64; 2]>,
    /// Its value now.
    pub value: String,
    /// Its default.
    pub default: String,
    /// The key that makes this one have no effect now.
    pub overridden_by: Option<&'static str>,
}

impl Param {
    /// The values that it takes, in words.
    pub fn takes(&self) -> String {
        let range: String = self.range.map(|[least, most]| format!("{least} to {most}")).unwrap_or_default();
        match self.kind {
            Kind::Integer | Kind::Number | Kind::OptionalNumber if range.is_empty() => {
                "any number".to_owned()
            }
            Kind::Integer | Kind::Number | Kind::OptionalNumber => range,
            Kind::Switch => "true or false".to_owned(),
            Kind::Keyword(keywords) => keywords.join(", "),
            Kind::KeywordOrList(keywords) => format!("{}, or a list such as 1/2/4", keywords.join(", ")),
            Kind::KeywordOrFile(keywords) => format!("{}, or a file", keywords.join(", ")),
            Kind::Colour => "RRGGBB".to_owned(),
            Kind::Colours => "RRGGBB/RRGGBB/...".to_owned(),
            Kind::File => "a file".to_owned(),
        }
    }
}

/// Any [`Instance`]. It displays as the text that [`parse`](super::parse) reads.
pub trait AnyEffect: Any + Send {
    /// [`Effect::NAME`].
    fn name(&self) -> &'static str;
    /// [`Effect::SUMMARY`].
    fn summary(&self) -> &'static str;
    /// [`Effect::PRESETS`].
    fn presets(&self) -> &'static [Preset];
    /// [`Effect::NEEDS_MOTION`].
    fn needs_motion(&self) -> bool;
    /// [`Effect::adds_colour`].
    fn adds_colour(&self) -> bool;
    /// [`Effect::history`].
    fn history(&self) -> u32;
    /// [`Effect::reads`], for any age.
    fn reads(&self, age: u32) -> bool;
    /// [`Effect::memory`], once the files are loaded.
    fn memory(&self, interval: f64) -> Option<u64>;
    /// Every parameter.
    fn params(&self) -> Vec<Param>;
    /// Sets parameters from keys and values. A `preset` applies first, over the defaults. After an
    /// error nothing has changed.
    fn set(&mut self, settings: &[(&str, &str)]) -> Result<()>;
    /// Refuses wrong parameters, and frames that do not suit the effect, and loads its files.
    fn check(&mut self, frames: FrameDesc, has_motion: bool) -> Result<()>;
    /// Reads the effect's files again, and returns whether they had changed. After an error, what was
    /// read before stays in use.
    fn reload(&mut self) -> Result<bool>;
    /// Records one frame, with the barriers that it needs.
    fn record(&mut self, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()>;
}

impl<E: Effect> Instance<E> {
    /// An effect that has seen no frame.
    pub fn new(params: E) -> Self {
        Self { params, state: E::start() }
    }
}

impl<E: Effect> From<E> for Box<dyn AnyEffect> {
    fn from(params: E) -> Self {
        Box::new(Instance::new(params))
    }
}

impl dyn AnyEffect {
    /// The typed parameters, if this is an `E`.
    pub fn params_mut<E: Effect>(&mut self) -> Option<&mut E> {
        (self as &mut dyn Any).downcast_mut::<Instance<E>>().map(|instance| &mut instance.params)
    }
}

impl<E: Effect> AnyEffect for Instance<E> {
    fn name(&self) -> &'static str {
        E::NAME
    }

    fn summary(&self) -> &'static str {
        E::SUMMARY
    }

    fn presets(&self) -> &'static [Preset] {
        E::PRESETS
    }

    fn needs_motion(&self) -> bool {
        E::NEEDS_MOTION
    }

    fn adds_colour(&self) -> bool {
        self.params.adds_colour()
    }

    fn history(&self) -> u32 {
        self.params.history()
    }

    fn reads(&self, age: u32) -> bool {
        age < self.history() && self.params.reads(age)
    }

    fn memory(&self, interval: f64) -> Option<u64> {
        self.params.memory(&self.state, interval)
    }

    fn params(&self) -> Vec<Param> {
        let mut defaults: Vec<String> = Vec::new();
        E::default().visit(&mut |_, value| defaults.push(value.text()));
        let mut params: Vec<Param> = Vec::new();
        self.params.visit(&mut |declared, value| {
            params.push(Param {
                key: declared.key(),
                help: declared.help,
                kind: value.kind(),
                range: declared.range,
                value: value.text(),
                default: defaults[params.len()].clone(),
                overridden_by: self.params.overridden_by(&declared.key()),
            });
        });
        params
    }

    fn set(&mut self, settings: &[(&str, &str)]) -> Result<()> {
        let mut params: E = self.params.clone();
        apply(&mut params, settings).and_then(|()| check(&params)).map_err(parameter_error::<E>)?;
        self.params = params;
        Ok(())
    }

    fn check(&mut self, frames: FrameDesc, has_motion: bool) -> Result<()> {
        check(&self.params).map_err(parameter_error::<E>)?;
        let lacks_motion = (E::NEEDS_MOTION && !has_motion).then_some(
            "needs each pixel's velocity, which only a renderer or a scene has; use motion-blur on footage",
        );
        if let Some(needs) = lacks_motion.or(self.params.needs(frames)) {
            return Err(Error::Unsuitable { effect: E::NAME, needs });
        }
        self.params.load(&mut self.state, false).map(drop)
    }

    fn reload(&mut self) -> Result<bool> {
        self.params.load(&mut self.state, true)
    }

    fn record(&mut self, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        self.check(job.input.desc(), job.frame.motion.is_some())?;
        job.check()?;
        job.input.layer(self.history() - 1)?;
        let Job { input, output, frame } = job;
        frame.borrow_motion(recorder, |recorder, frame| {
            self.params.record(&mut self.state, recorder, Job { input, output, frame })
        })
    }
}

fn parameter_error<E: Effect>(message: String) -> Error {
    Error::Parameter(format!("{}: {message}", E::NAME))
}

fn apply<E: Effect>(params: &mut E, settings: &[(&str, &str)]) -> Result<(), String> {
    let mut keys: Vec<String> = Vec::new();
    params.visit(&mut |declared, _| keys.push(declared.key()));
    keys.extend((!E::PRESETS.is_empty()).then(|| "preset".to_owned()));

    let mut given: Vec<(&str, &str)> = Vec::new();
    for &(key, text) in settings {
        let key: &str = &keys[choose("parameter", key, &keys)?];
        if given.iter().any(|(earlier, _)| *earlier == key) {
            return Err(format!("{key} is given twice"));
        }
        given.push((key, text));
    }
    if let Some((_, name)) = given.iter().find(|(key, _)| *key == "preset") {
        let names: Vec<&str> = E::PRESETS.iter().map(|preset| preset.name).collect();
        let preset: Preset = E::PRESETS[choose("preset", name, &names)?];
        *params = E::default();
        apply(params, &super::spec::settings(preset.settings, |_| false)?)?;
    }
    let mut outcome: Result<(), String> = Ok(());
    params.visit_mut(&mut |declared, value| {
        if let Some((key, text)) = given.iter().find(|(key, _)| outcome.is_ok() && *key == declared.key()) {
            outcome = value.set(text).map_err(|message| format!("{key}: {message}"));
        }
    });
    outcome?;
    match given.iter().find_map(|(key, _)| Some((key, params.overridden_by(key)?))) {
        Some((key, other)) => Err(format!("{other} already sets {key}; give only one of them")),
        None => Ok(()),
    }
}

/// Runs for every frame, so it allocates only to report an error.
fn check<E: Effect>(params: &E) -> Result<(), String> {
    let mut outcome: Result<(), String> = Ok(());
    params.visit(&mut |declared, value| {
        if outcome.is_ok() {
            outcome = declared.check(value).map_err(|message| format!("{}: {message}", declared.key()));
        }
    });
    outcome?;
    params.check()?;
    Error::check_limit("frames of history", params.history(), MAX_HISTORY).map_err(|error| error.to_string())
}
