//! Effects written as `NAME:key=value,...`.

use std::fmt;

use super::{
    AnyEffect, all,
    params::{Kind, choose, normalize},
};
use crate::{Error, Result};

/// The effect called `name`, with its defaults.
pub fn by_name(name: &str) -> Result<Box<dyn AnyEffect>> {
    let mut effects: Vec<Box<dyn AnyEffect>> = all();
    let names: Vec<&str> = effects.iter().map(|effect| effect.name()).collect();
    Ok(effects.swap_remove(choose("effect", name, &names).map_err(Error::Parameter)?))
}

/// Reads `NAME` or `NAME:key=value,...`. It needs no device and opens no file.
///
/// ```
/// let blur = afterimage::effects::parse("Motion_Blur:frames=16")?;
/// assert_eq!(blur.to_string(), "motion-blur:frames=16");
/// # Ok::<(), afterimage::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Box<dyn AnyEffect>> {
    let (name, rest) = text.split_once(':').unwrap_or((text, ""));
    if let Some((name, _)) = name.split_once(['=', ',']) {
        return Err(Error::Parameter(format!(
            "write a colon after the effect's name, as in {name}:key=value,key=value"
        )));
    }
    let mut effect: Box<dyn AnyEffect> = by_name(name)?;
    let params = effect.params();
    let names_a_file = |key: &str| -> bool {
        params.iter().any(|param| {
            param.key == normalize(key) && matches!(param.kind, Kind::File | Kind::KeywordOrFile(_))
        })
    };
    let settings = settings(rest, names_a_file)
        .map_err(|message| Error::Parameter(format!("{}: {message}", effect.name())))?;
    effect.set(&settings)?;
    Ok(effect)
}

/// Splits `key=value,...`. A file's name may have commas, so it runs up to the next `,key=`.
pub(super) fn settings(text: &str, names_a_file: impl Fn(&str) -> bool) -> Result<Vec<(&str, &str)>, String> {
    let mut settings: Vec<(&str, &str)> = Vec::new();
    let (mut start, mut value_start): (usize, usize) = (0, 0);
    for piece in text.split(',') {
        let end: usize = start + piece.len();
        match (piece.split_once('='), settings.last_mut()) {
            (Some((key, value)), _) => {
                value_start = end - value.len();
                settings.push((key, value.trim()));
            }
            _ if piece.trim().is_empty() => {}
            (None, Some((key, value))) if names_a_file(key) => *value = text[value_start..end].trim(),
            (None, Some((key, value))) if piece.starts_with(|c: char| c.is_ascii_digit()) => {
                return Err(format!(
                    "{key}={value},{piece}: commas separate parameters; write decimals with a point and lists with /"
                ));
            }
            (None, _) => return Err(format!("\"{piece}\" is not written key=value")),
        }
        start = end + 1;
    }
    Ok(settings)
}

impl fmt::Display for dyn AnyEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        let changed = self
            .params()
            .into_iter()
            .filter(|param| param.value != param.default && param.overridden_by.is_none());
        for (index, param) in changed.enumerate() {
            write!(f, "{}{}={}", if index == 0 { ':' } else { ',' }, param.key, param.value)?;
        }
        Ok(())
    }
}
