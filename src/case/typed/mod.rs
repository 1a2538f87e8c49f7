//! Values as people type them. One parser serves the workbench, the command line and every file.

mod date;
mod date_reader;
mod grade;
mod name;
mod number;
mod period;
mod prob;
mod range;
mod rating;
mod ratio;
mod when;

pub use date::{DateOrder, Days, MONTHS, TypedDate, day_number, long_date};
pub use date_reader::{DateReader, read_as_of, read_date};
pub use grade::{Grade, GradeValues};
pub use name::{Name, Named};
pub use number::{read_count, same_number, tidy};
pub use period::Period;
pub use prob::Prob;
pub use range::{Bare, BareNumbers};
pub use ratio::Ratio;
pub use when::When;

/// Stores a type as the string that its `stored` method gives and its `from_stored` function reads.
macro_rules! stored_as_string {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.stored())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = compact_str::CompactString::deserialize(deserializer)?;
                Self::from_stored(&text).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use stored_as_string;
