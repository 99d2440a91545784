//! Enums whose variants users name in a scenario.

/// Declares an enum with `ALL`, `NAMES` and `name()`, so that each name is written once.
macro_rules! named_enum {
    ($(#[$doc:meta])* pub enum $type:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        pub enum $type {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $crate::named::Named for $type {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$($name),*];
        }

        impl $type {
            /// Its name in a scenario.
            pub fn name(self) -> &'static str {
                <Self as $crate::named::Named>::NAMES[self as usize]
            }
        }
    };
}

pub(crate) use named_enum;

/// An enum whose variants have names.
pub trait Named: Copy + 'static {
    /// Every variant.
    const ALL: &[Self];
    /// Their names, in the same order.
    const NAMES: &[&str];
}
