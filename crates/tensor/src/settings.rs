/// Gives a `#[non_exhaustive]` settings type one method for each field, since other crates cannot
/// write it as a literal.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    ($settings:ident { $($method:ident($field:ident: $kind:ty)),+ $(,)? }) => {
        impl $settings {
            $(
                #[doc = concat!(
                    "The same, with another [`", stringify!($field), "`](field@",
                    stringify!($settings), "::", stringify!($field), ")."
                )]
                #[must_use]
                pub const fn $method(mut self, $field: $kind) -> Self {
                    self.$field = $field;
                    self
                }
            )+
        }
    };
}
