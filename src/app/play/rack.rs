//! Whole sets of effects: for another input, or for comparing the two blurs.

use crate::{
    Result, Retired,
    app::pipeline::Pipeline,
    effects::{self, AnyEffect},
};

/// Both cover the time of four frames.
const HISTORY_BLUR: &str = "motion-blur:frames=4";
const VELOCITY_BLUR: &str = "velocity-blur:shutter=1440";

/// What the split screen sets side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Off,
    /// The input, and the result.
    Input,
    /// History blur, and velocity blur.
    Blurs,
}

/// A chain's effects without their state, and whether each is enabled.
pub(super) struct Rack(Vec<(Box<dyn AnyEffect>, bool)>);

impl Comparison {
    pub(super) fn of(pipeline: &Pipeline) -> Self {
        match (&pipeline.split, &pipeline.rival) {
            (None, _) => Self::Off,
            (Some(_), None) => Self::Input,
            (Some(_), Some(_)) => Self::Blurs,
        }
    }

    /// Changes `pipeline` to this. While the blurs are compared, its own effects wait in `set_aside`.
    /// What the GPU may still be using goes to `retired`.
    pub(super) fn apply(
        self,
        pipeline: &mut Pipeline,
        set_aside: &mut Option<Rack>,
        retired: &mut Retired,
    ) -> Result<()> {
        match self {
            Self::Off => retired.keep(pipeline.split.take()),
            _ => _ = pipeline.split.get_or_insert_default(),
        }
        if self == Self::Blurs && set_aside.is_none() {
            let (history, velocity) = (effects::parse(HISTORY_BLUR)?, effects::parse(VELOCITY_BLUR)?);
            *set_aside = Some(Rack::of(pipeline)?);
            pipeline.rival = Some(velocity);
            Rack(vec![(history, true)]).install(pipeline)?;
        } else if let Some(own) = set_aside.take_if(|_| self != Self::Blurs) {
            retired.keep(pipeline.rival.take());
            own.install(pipeline)?;
        }
        Ok(())
    }
}

impl Rack {
    pub(super) fn of(pipeline: &Pipeline) -> Result<Self> {
        let copy = |effect: &(dyn AnyEffect + 'static)| {
            // One that still lacks its file cannot be written down.
            effects::parse(&effect.to_string()).or_else(|_| effects::by_name(effect.name()))
        };
        let effects = pipeline.chain.effects().map(|(effect, enabled)| Ok((copy(effect)?, enabled)));
        effects.collect::<Result<_>>().map(Self)
    }

    /// Replaces the pipeline's effects. Those that it refuses are bypassed, and the last refusal is returned.
    pub(super) fn install(self, pipeline: &mut Pipeline) -> Result<()> {
        let count: usize = pipeline.chain.effects().len();
        (0..count).rev().for_each(|index| pipeline.chain.remove(index));
        let mut outcome: Result<()> = Ok(());
        for (index, (effect, enabled)) in self.0.into_iter().enumerate() {
            pipeline.chain.add(effect)?;
            pipeline.chain.set_enabled(index, enabled);
            if let Err(refusal) = pipeline.chain.check(pipeline.is_scene()) {
                pipeline.chain.set_enabled(index, false);
                outcome = Err(refusal);
            }
        }
        outcome
    }
}
