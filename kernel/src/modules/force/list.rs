//! Makes all that has to know every kind of force from one list of them.

/// Defines [`Force`](super::Force) as it is written, and `Passes`, which holds a pool's compiled forces.
macro_rules! forces {
    ($(#[$attribute:meta])* pub enum Force { $($(#[$doc:meta])* $variant:ident($settings:ty),)* }) => {
        $(#[$attribute])*
        pub enum Force {
            $($(#[$doc])* $variant($settings),)*
        }

        impl Force {
            pub(crate) fn check(&mut self, checker: Checker) -> Checked {
                match self {
                    $(Self::$variant(settings) => settings.check(checker),)*
                }
            }
        }

        /// A list for each kind, since a pass is generic over the instruction set and so cannot be `dyn`.
        #[derive(Debug, Default)]
        #[expect(non_snake_case, reason = "the fields are named after the variants")]
        struct Passes {
            $($variant: Vec<<$settings as Kind>::Pass>,)*
        }

        impl Passes {
            fn compile(&mut self, force: &Force, setup: &mut Setup<'_>) {
                match force {
                    $(Force::$variant(settings) => self.$variant.extend(settings.compile(setup)),)*
                }
            }

            fn is_empty(&self) -> bool {
                $(self.$variant.is_empty())&&*
            }

            #[inline(always)]
            fn add<S: Simd>(&self, block: &Block<'_, S>) {
                $(self.$variant.iter().for_each(|pass| pass.add(block));)*
            }

            fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
                $(self.$variant.iter().try_for_each(|pass| pass.write(out))?;)*
                Ok(())
            }

            fn strongest(&self) -> f32 {
                0.0 $(+ self.$variant.iter().map(OwnPass::strongest).sum::<f32>())*
            }
        }
    };
}
pub(super) use forces;
