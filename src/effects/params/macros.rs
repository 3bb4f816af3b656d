//! The declarations that parameters and their keywords are made from.

/// Declares a struct of parameters with their help, defaults and ranges.
///
/// ```
/// afterimage::params! {
///     /// Darkens what moves.
///     pub struct Shade {
///         /// How dark it gets.
///         amount: f64 = 0.5, in 0.0..=1.0;
///         /// Whether to lighten instead.
///         invert: bool = false;
///     }
/// }
/// assert_eq!(Shade::default().amount, 0.5);
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[$about:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr $(, in $least:literal..=$most:literal)?;)*
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $(
                $(#[doc = $help])+
                $(#[doc = concat!(" From ", stringify!($least), " to ", stringify!($most), ".")])?
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        const _: () = {
            use $crate::effects::params::{Declared, Field, Params, Value};

            const DECLARED: &[Declared] = &[$(Declared {
                field: stringify!($field),
                help: concat!($($help),+).trim_ascii(),
                range: $crate::params!(@range $($least, $most)?),
            }),*];

            impl Params for $name {
                fn visit(&self, visitor: &mut dyn FnMut(Declared, &dyn Value)) {
                    for (field, declared) in [$(&self.$field as &dyn Field),*].into_iter().zip(DECLARED) {
                        field.visit_as(*declared, visitor);
                    }
                }

                fn visit_mut(&mut self, visitor: &mut dyn FnMut(Declared, &mut dyn Value)) {
                    for (field, declared) in [$(&mut self.$field as &mut dyn Field),*].into_iter().zip(DECLARED) {
                        field.visit_mut_as(*declared, visitor);
                    }
                }
            }

            impl Field for $name {
                fn visit_as(&self, _: Declared, visitor: &mut dyn FnMut(Declared, &dyn Value)) {
                    self.visit(visitor);
                }

                fn visit_mut_as(&mut self, _: Declared, visitor: &mut dyn FnMut(Declared, &mut dyn Value)) {
                    self.visit_mut(visitor);
                }
            }
        };
    };
    (@range) => { None };
    (@range $least:literal, $most:literal) => { Some([$least as f64, $most as f64]) };
}

/// Declares an enum whose variants are written as keywords. Mark one `#[default]`.
#[macro_export]
macro_rules! keywords {
    (
        $(#[$about:meta])*
        $visibility:vis enum $name:ident { $($(#[$help:meta])* $variant:ident = $keyword:literal,)* }
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility enum $name { $($(#[$help])* $variant,)* }

        impl $name {
            /// The keywords, in the order of the variants.
            pub const KEYWORDS: &[&str] = &[$($keyword),*];
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                Ok([$(Self::$variant),*][$crate::effects::params::choose("keyword", text, Self::KEYWORDS)?])
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(Self::KEYWORDS[*self as usize])
            }
        }

        impl $crate::effects::params::Value for $name {
            fn kind(&self) -> $crate::effects::params::Kind {
                $crate::effects::params::Kind::Keyword(Self::KEYWORDS)
            }

            fn text(&self) -> String {
                self.to_string()
            }

            fn set(&mut self, text: &str) -> std::result::Result<(), String> {
                text.parse().map(|parsed| *self = parsed)
            }
        }
    };
}
