//! Changes to the effects, and how to take each one back.

use crate::{
    Result,
    app::pipeline::Pipeline,
    effects::{self, AnyEffect, Param},
};

/// An effect that the panel shows.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(super) enum Place {
    Chain(usize),
    /// The one across the split from the chain.
    Rival,
}

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Add(&'static str),
    Remove(usize),
    /// Exchanges this effect with the next.
    Swap(usize),
    Enable(usize, bool),
    /// Keys and values, as on the command line.
    Set(Place, Vec<(String, String)>),
}

impl Edit {
    /// Makes the change, and returns the one that undoes it. Removing cannot be refused, so it has none.
    pub(super) fn apply(self, pipeline: &mut Pipeline) -> Result<Option<Self>> {
        let chain = &mut pipeline.chain;
        let count: usize = chain.effects().len();
        Ok(match self {
            Self::Add(name) => {
                let effect: Box<dyn AnyEffect> = effects::by_name(name)?;
                let ready: bool = !lacks_file(&*effect);
                chain.add(effect)?;
                chain.set_enabled(count, ready);
                Some(Self::Remove(count))
            }
            Self::Remove(index) if index < count => {
                chain.remove(index);
                None
            }
            Self::Swap(index) if index + 1 < count => {
                chain.swap(index, index + 1);
                Some(self)
            }
            Self::Enable(index, enabled) if index < count => {
                chain.set_enabled(index, enabled);
                Some(Self::Enable(index, !enabled))
            }
            Self::Set(place, settings) => {
                let effect = match place {
                    Place::Chain(index) => chain.effect_mut(index),
                    Place::Rival => pipeline.rival.as_deref_mut(),
                };
                effect
                    .map(|effect| set(effect, &settings))
                    .transpose()?
                    .map(|before| Self::Set(place, before))
            }
            // An earlier edit in the same frame took the effect away.
            _ => None,
        })
    }
}

/// Whether the effect cannot run until it is given a file.
pub(super) fn lacks_file(effect: &dyn AnyEffect) -> bool {
    effect.params().iter().any(|param| param.kind == effects::params::Kind::File && param.value.is_empty())
}

/// Returns the settings that were replaced.
fn set(effect: &mut dyn AnyEffect, settings: &[(String, String)]) -> Result<Vec<(String, String)>> {
    let before: Vec<Param> = effect.params();
    effect.set(&settings.iter().map(|(key, value)| (&**key, &**value)).collect::<Vec<(&str, &str)>>())?;
    let changed = before.into_iter().zip(effect.params()).filter(|(old, new)| old.value != new.value);
    Ok(changed.map(|(old, _)| (old.key, old.value)).collect())
}
