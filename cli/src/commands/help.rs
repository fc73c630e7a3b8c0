//! The examples that `--help` ends with.

pub const PROGRAM: &str = "\
Examples:
  emberlane new party.ember                  # a commented effect to start from
  emberlane edit party.ember                 # by hand and eye
  emberlane play party.ember                 # in a window, reloaded at each save
  emberlane render party.ember -o party.gif  # needs no GPU or display
  emberlane help render                      # a command's options, and more examples

Exit status: 0 if all is well, 1 for a bad file or a missed budget, 2 for bad usage.";

pub const NEW: &str = "\
Examples:
  emberlane new party.ember
  emberlane new camp.ember --from fire";

pub const CHECK: &str = "\
Examples:
  emberlane check fire.ember
  emberlane check --strict effects              # a whole folder; warnings fail too
  emberlane check --explain fire.ember          # what each pool is compiled to
  emberlane check --json effects > report.json";

pub const DUMP: &str = "\
Examples:
  emberlane dump fire.ember --time 1.5
  emberlane dump homing.ember --time 1 --attributes --set target=1,2,3
  emberlane dump fire.ember --time 0.5,1,2 --seed 7 > particles.csv";

pub const PROFILE: &str = "\
Examples:
  emberlane profile fire.ember --instances 100 --threads 1
  emberlane profile effects --each --budget-ms 0.2 --budget-bytes 2MiB
  emberlane profile effects --json > before.json
  emberlane profile effects --baseline before.json --plot frames.svg";

pub const RENDER: &str = "\
Examples:
  emberlane render fire.ember -o fire.gif
  emberlane render fire.ember -o fire.png --time 1.5 --size 1280x720
  emberlane render fire.ember -o sheet.png --sheet 9 --pitch 30
  emberlane render flash.ember -o flash.gif --floor -0.5 --bloom 0.6
  emberlane render bolt.mdl -o bolt.gif --bind target=4,0,1";

pub const PLAY: &str = "\
Examples:
  emberlane play effects                # browse a folder
  emberlane play fire.ember --time 1.5  # paused there, and again after each save";

pub const EDIT: &str = "\
Examples:
  emberlane edit fire.ember                     # a new name starts from the gallery, or from nothing
  emberlane edit fire.particle.json             # is saved as fire.ember
  emberlane edit aura.ember --model knight.glb  # with a model in the scene, for scale";

pub const CONVERT: &str = "\
Examples:
  emberlane convert fire.particle.json -o fire.ember
  emberlane convert MyGame/Assets -o effects                      # each effect in a folder
  emberlane convert fire.ember -o fire.emberc                     # baked, for a game to ship
  emberlane convert fire.ember -o fire.emberc --up z --scale 100  # Z up, in centimetres";

pub const SCHEMA: &str = "\
Examples:
  emberlane schema > ember.schema.json  # then start a file with: #:schema ./ember.schema.json";

pub const COMPLETIONS: &str = "\
Examples:
  emberlane completions bash > ~/.local/share/bash-completion/completions/emberlane
  emberlane completions zsh > ~/.zfunc/_emberlane  # or another folder in $fpath
  emberlane completions fish > ~/.config/fish/completions/emberlane.fish
  emberlane completions powershell >> $PROFILE";

/// The layout for a command that loads no effect, to which the shared options mean nothing.
pub const WITHOUT_OPTIONS: &str = "{about}\n\n{usage-heading} {usage}\n\n{positionals}{after-help}";

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser, error::ErrorKind};

    use crate::commands::Cli;

    /// The arguments of each example in a command's help, without redirections and comments.
    fn examples(command: &clap::Command) -> Vec<Vec<String>> {
        let help = command.clone().render_long_help().to_string();
        let lines = help.lines().skip_while(|&line| line != "Examples:").skip(1);
        let words = |line: &str| {
            line.split_whitespace().take_while(|word| !word.starts_with(['>', '#'])).map(Into::into).collect()
        };
        lines.take_while(|line| !line.is_empty()).map(words).collect()
    }

    #[test]
    fn each_command_has_examples_that_parse() {
        let program = Cli::command();
        for command in program.get_subcommands().chain([&program]) {
            let (name, examples) = (command.get_name(), examples(command));
            assert!(!examples.is_empty(), "`{name}` has no examples");
            for words in examples {
                assert!(words[0] == "emberlane" && words[..2].contains(&name.into()), "{name}: {words:?}");
                if let Err(error) = Cli::try_parse_from(&words) {
                    assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{words:?}: {error}");
                }
            }
        }
    }
}
