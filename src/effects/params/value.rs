//! The types that a parameter can have, and how each is written.

use std::path::PathBuf;

/// What sort of value a parameter takes, which is also what sort of control suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A number, or empty text for none.
    OptionalNumber,
    /// `true` or `false`.
    Switch,
    /// One of these keywords.
    Keyword(&'static [&'static str]),
    /// One of these keywords, or else a list of numbers separated by `/`.
    KeywordOrList(&'static [&'static str]),
    /// One of these keywords, or else a file.
    KeywordOrFile(&'static [&'static str]),
    /// `RRGGBB`.
    Colour,
    /// Any number of `RRGGBB`, separated by `/`.
    Colours,
    /// A file.
    File,
}

/// The value of one parameter. Its errors are messages that follow the parameter's key.
pub trait Value {
    /// What sort of value this is.
    fn kind(&self) -> Kind;
    /// The value as [`set`](Self::set) reads it.
    fn text(&self) -> String;
    /// Replaces the value, or leaves it if `text` cannot be read.
    fn set(&mut self, text: &str) -> Result<(), String>;
    /// The number that a declared range applies to.
    fn number(&self) -> Option<f64> {
        None
    }
    /// Refuses a value that its type allows but no effect can use.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// An sRGB-encoded colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// The encoded channels, from 0 to 1.
    pub fn encoded(self) -> [f32; 3] {
        self.0.map(|code| f32::from(code) / 255.0)
    }

    /// The channels in linear light.
    pub fn linear(self) -> [f32; 3] {
        self.encoded().map(|e| if e <= 0.04045 { e / 12.92 } else { ((e + 0.055) / 1.055).powf(2.4) })
    }
}

/// A name as it is compared: letter case is ignored, and `_` equals `-`.
pub fn normalize(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// The position of `text` among `names`, or a message that offers the nearest, or else all of them.
pub fn choose(what: &str, text: &str, names: &[impl AsRef<str>]) -> Result<usize, String> {
    let wanted: String = normalize(text);
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.iter().position(|name| *name == wanted).ok_or_else(|| {
        let likeness = |name: &str| -> f64 { strsim::jaro_winkler(&wanted, name) };
        let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        match nearest {
            Some(name) if likeness(name) > 0.8 => format!("no {what} \"{text}\"; did you mean \"{name}\"?"),
            Some(_) => format!("no {what} \"{text}\"; choose from {}", names.join(", ")),
            None => format!("no {what} \"{text}\"; there are none to choose from"),
        }
    })
}

impl Value for u32 {
    fn kind(&self) -> Kind {
        Kind::Integer
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        // Read as any number, so that the `8.0` which scripts print is 8.
        let number: Option<f64> = text.parse().ok().filter(|&n| f64::from(n as u32) == n);
        *self =
            number.ok_or_else(|| format!("\"{text}\" is not a whole number from 0 to {}", u32::MAX))? as u32;
        Ok(())
    }

    fn number(&self) -> Option<f64> {
        Some(f64::from(*self))
    }
}

impl Value for f64 {
    fn kind(&self) -> Kind {
        Kind::Number
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        let number: Option<f64> = text.trim().parse().ok().filter(|n: &f64| n.is_finite());
        *self = number.ok_or_else(|| format!("\"{text}\" is not a number"))?;
        Ok(())
    }

    fn number(&self) -> Option<f64> {
        Some(*self)
    }
}

impl Value for Option<f64> {
    fn kind(&self) -> Kind {
        Kind::OptionalNumber
    }

    fn text(&self) -> String {
        self.map(|number| number.text()).unwrap_or_default()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = if text.is_empty() { None } else { Some(parsed(text)?) };
        Ok(())
    }

    fn number(&self) -> Option<f64> {
        *self
    }
}

impl Value for bool {
    fn kind(&self) -> Kind {
        Kind::Switch
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = normalize(text).parse().map_err(|_| format!("\"{text}\" is neither true nor false"))?;
        Ok(())
    }
}

impl Value for Rgb {
    fn kind(&self) -> Kind {
        Kind::Colour
    }

    fn text(&self) -> String {
        self.0.map(|channel| format!("{channel:02x}")).concat()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        let digits: &str = text.trim().trim_start_matches('#');
        let well_formed: bool = digits.len() == 6 && !digits.starts_with('+');
        let colour: Option<u32> = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed);
        let [_, red, green, blue] =
            colour.ok_or_else(|| format!("\"{text}\" is not a colour; write RRGGBB"))?.to_be_bytes();
        self.0 = [red, green, blue];
        Ok(())
    }
}

impl Value for Vec<Rgb> {
    fn kind(&self) -> Kind {
        Kind::Colours
    }

    fn text(&self) -> String {
        list_text(self)
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        parsed_list(text).map(|list| *self = list)
    }
}

impl Value for PathBuf {
    fn kind(&self) -> Kind {
        Kind::File
    }

    fn text(&self) -> String {
        self.display().to_string()
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = text.into();
        Ok(())
    }
}

fn parsed<T: Value + Default>(text: &str) -> Result<T, String> {
    let mut value = T::default();
    value.set(text).map(|()| value)
}

pub(in crate::effects) fn parsed_list<T: Value + Default>(text: &str) -> Result<Vec<T>, String> {
    text.split_terminator('/').map(parsed).collect()
}

pub(in crate::effects) fn list_text(list: &[impl Value]) -> String {
    list.iter().map(Value::text).collect::<Vec<String>>().join("/")
}
