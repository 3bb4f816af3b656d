//! Parameters that are declared once, with [`params!`](crate::params), and can then be listed, parsed
//! and checked by name.

mod macros;
mod value;

pub use value::{Kind, Rgb, Value, choose, normalize};
pub(super) use value::{list_text, parsed_list};

/// One parameter's declaration.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    /// The field's name. Its key has `-` for `_`.
    pub field: &'static str,
    /// The field's documentation.
    pub help: &'static str,
    /// The least and greatest value, if it is a number.
    pub range: Option<[f64; 2]>,
}

/// A struct of parameters. [`params!`](crate::params) implements this.
pub trait Params {
    /// Shows every parameter to `visitor`, in order.
    fn visit(&self, visitor: &mut dyn FnMut(Declared, &dyn Value));
    /// Lends every parameter to `visitor`, in order.
    fn visit_mut(&mut self, visitor: &mut dyn FnMut(Declared, &mut dyn Value));
}

/// A field of such a struct: one [`Value`], or another struct whose parameters count as its own.
pub trait Field {
    /// As [`Params::visit`].
    fn visit_as(&self, declared: Declared, visitor: &mut dyn FnMut(Declared, &dyn Value));
    /// As [`Params::visit_mut`].
    fn visit_mut_as(&mut self, declared: Declared, visitor: &mut dyn FnMut(Declared, &mut dyn Value));
}

impl<T: Value> Field for T {
    fn visit_as(&self, declared: Declared, visitor: &mut dyn FnMut(Declared, &dyn Value)) {
        visitor(declared, self);
    }

    fn visit_mut_as(&mut self, declared: Declared, visitor: &mut dyn FnMut(Declared, &mut dyn Value)) {
        visitor(declared, self);
    }
}

impl Declared {
    /// The name on the command line.
    pub fn key(&self) -> String {
        normalize(self.field)
    }

    /// Refuses a value that is out of range, with a message that follows the key.
    pub(super) fn check(&self, value: &dyn Value) -> Result<(), String> {
        match self.range.zip(value.number()) {
            Some(([least, most], number)) if !(least..=most).contains(&number) => {
                Err(format!("{number} is outside the range {least} to {most}"))
            }
            _ => value.check(),
        }
    }
}
