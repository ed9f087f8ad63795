//! Finds the words of a command line that a shell or another interpreter runs as code.

use std::ops::Range;

/// A word of a command line, as far as the compiler knows it.
pub(super) struct Word {
    /// Its text, with [`UNKNOWN`] for each value that a call or the environment gives.
    pub text: String,
    /// Whether it may be left out, so that the next word takes its place.
    pub is_optional: bool,
}

/// Stands for a value in a [`Word`]. No command line can hold it.
pub(super) const UNKNOWN: char = '\0';

/// How a program is given a script.
pub(super) struct Interpreter {
    /// Without a folder, a version or `.exe`.
    names: &'static [&'static str],
    syntax: Syntax,
    /// How to give a script a value.
    pub fix: &'static str,
}

enum Syntax {
    /// After `-c`, the first word that is not an option is the script.
    Shell,
    /// An option has the script as its value.
    Options(Options),
    /// After this subcommand, the first word that is not an option is the script.
    Subcommand(&'static str),
    /// All that follows `/C` or `/K` is the script.
    Cmd,
    /// All that follows `-Command` is the script.
    PowerShell,
    /// All that follows the options is the script, unless one of them is `--exec`.
    Wsl,
}

struct Options {
    /// The letters of the options whose value is code.
    script: &'static str,
    long_script: &'static [&'static str],
    /// The letters of the other options that take the rest of their word, or else the next word.
    with_value: &'static str,
    /// The letters of the options that take only the rest of their word.
    with_suffix: &'static str,
    /// The letters of the options after whose value no more options are read.
    last: &'static str,
    /// Whether options are read after a word that is none.
    follows_operands: bool,
}

const NO_OPTIONS: Options = Options {
    script: "",
    long_script: &[],
    with_value: "",
    with_suffix: "",
    last: "",
    follows_operands: false,
};

/// The long options that are known to take the next word.
const LONG_WITH_VALUE: [&str; 10] = [
    "--experimental-loader",
    "--env-file",
    "--import",
    "--init-file",
    "--loader",
    "--package",
    "--rcfile",
    "--registry",
    "--require",
    "--workspace",
];

/// The long options of `npx` that take no value. What follows them is a package, with no dot or slash.
const LONG_WITHOUT_VALUE: [&str; 8] = [
    "--ignore-scripts",
    "--no",
    "--no-install",
    "--offline",
    "--prefer-offline",
    "--quiet",
    "--silent",
    "--yes",
];

const ENV_FIX: &str = "pass it in a variable with `env: { NAME: \"{name}\" }`, and read that";

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        names: &[
            "sh", "ash", "bash", "dash", "ksh", "mksh", "rbash", "yash", "zsh", "csh", "tcsh",
        ],
        syntax: Syntax::Shell,
        fix: "pass it as an argument of the script: `[sh, -c, 'echo \"$1\"', sh, \"{name}\"]`",
    },
    Interpreter {
        names: &["fish"],
        syntax: Syntax::Options(Options {
            script: "cC",
            long_script: &["--command", "--init-command"],
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: `[fish, -c, 'echo $argv[1]', \"{name}\"]`",
    },
    Interpreter {
        names: &["python", "pythonw", "pypy", "py"],
        syntax: Syntax::Options(Options {
            script: "c",
            with_value: "mWX",
            last: "cm",
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: \
            `[python3, -c, 'import sys; print(sys.argv[1])', \"{name}\"]`",
    },
    Interpreter {
        names: &["node", "nodejs", "bun", "tsx", "ts-node"],
        syntax: Syntax::Options(Options {
            script: "ep",
            long_script: &["--eval", "--print"],
            with_value: "rC",
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: \
            `[node, -e, 'console.log(process.argv[1])', \"{name}\"]`",
    },
    Interpreter {
        names: &["perl"],
        syntax: Syntax::Options(Options {
            script: "eEMm",
            with_value: "I",
            with_suffix: "CDFdix",
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: `[perl, -e, 'print $ARGV[0]', \"{name}\"]`",
    },
    Interpreter {
        names: &["ruby", "jruby"],
        syntax: Syntax::Options(Options {
            script: "e",
            with_value: "CEIr",
            with_suffix: "FKWix",
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: `[ruby, -e, 'puts ARGV[0]', \"{name}\"]`",
    },
    Interpreter {
        names: &["php"],
        syntax: Syntax::Options(Options {
            script: "rBRE",
            long_script: &["--run"],
            with_value: "cdf",
            last: "f",
            ..NO_OPTIONS
        }),
        fix: "pass it as an argument of the script: `[php, -r, 'echo $argv[1];', \"{name}\"]`",
    },
    Interpreter {
        names: &["lua", "luajit", "rscript", "osascript", "julia"],
        syntax: Syntax::Options(Options {
            script: "e",
            long_script: &["--eval"],
            with_value: "l",
            ..NO_OPTIONS
        }),
        fix: ENV_FIX,
    },
    Interpreter {
        names: &["deno"],
        syntax: Syntax::Subcommand("eval"),
        fix: "pass it as an argument of the script: `[deno, eval, 'console.log(Deno.args[0])', \"{name}\"]`",
    },
    Interpreter {
        names: &["su"],
        syntax: Syntax::Options(Options {
            script: "c",
            long_script: &["--command", "--session-command"],
            follows_operands: true,
            ..NO_OPTIONS
        }),
        fix: "run the program itself, as `[sudo, -u, USER, PROGRAM, \"{name}\"]` does",
    },
    Interpreter {
        names: &["npx"],
        syntax: Syntax::Options(Options {
            script: "c",
            long_script: &["--call"],
            with_value: "pw",
            ..NO_OPTIONS
        }),
        fix: "run the package's program itself: `[npx, PROGRAM, \"{name}\"]`",
    },
    Interpreter {
        names: &["wsl"],
        syntax: Syntax::Wsl,
        fix: "run the program with no shell: `[wsl, --exec, PROGRAM, \"{name}\"]`",
    },
    Interpreter {
        names: &["cmd"],
        syntax: Syntax::Cmd,
        fix: "`cmd` reads all that follows as code, so run the program itself",
    },
    Interpreter {
        names: &["powershell", "pwsh"],
        syntax: Syntax::PowerShell,
        fix: "pass it as an argument of a script file: `[pwsh, -File, script.ps1, \"{name}\"]`",
    },
];

/// Where an interpreter gets its code.
#[derive(Default)]
pub(super) struct Code {
    /// The positions of the words that are code.
    pub words: Vec<usize>,
    /// Whether it has neither a script nor a file, and so runs its standard input.
    pub is_stdin: bool,
}

/// A program's name in lower case, without its folder, its version, and `.exe` or `.cmd`.
pub(super) fn program_name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let file = file.to_ascii_lowercase();
    let stem = [".exe", ".cmd"].iter().find_map(|it| file.strip_suffix(it));
    let stem = stem.unwrap_or(&file);
    let version = stem.find(|it: char| it.is_ascii_digit() || it == UNKNOWN);
    let name = &stem[..version.unwrap_or(stem.len())];
    // `python3.13t` is Python, and `sh2html` is no shell.
    let letters = stem[name.len()..].matches(char::is_alphabetic).count();
    let name = if letters <= 1 { name } else { stem };
    name.trim_end_matches(['-', '.']).to_owned()
}

impl Interpreter {
    /// The interpreter that a word names.
    pub fn named(word: &str) -> Option<&'static Self> {
        let name = program_name(word);
        INTERPRETERS.iter().find(|it| it.names.contains(&&*name))
    }

    /// Finds the code among the words that follow the interpreter's name.
    pub fn code(&self, words: &[Word]) -> Code {
        match &self.syntax {
            Syntax::Shell => shell(words),
            Syntax::Options(options) => options.code(words),
            Syntax::Subcommand(name) => {
                let operands = (0..words.len()).filter(|&at| !words[at].text.starts_with('-'));
                match operands.take(2).collect::<Vec<_>>()[..] {
                    [first, script] if words[first].text == *name => {
                        candidates(words, script).into()
                    }
                    _ => Code::default(),
                }
            }
            Syntax::Cmd => {
                let is_switch = |it: &Word| {
                    let text = it.text.to_ascii_lowercase();
                    text.starts_with('/') && ["/c", "/k", "/r"].iter().any(|it| text.contains(it))
                };
                (words.iter().position(is_switch).unwrap_or(words.len())..words.len()).into()
            }
            Syntax::PowerShell => powershell(words),
            Syntax::Wsl => wsl(words),
        }
    }
}

impl From<Range<usize>> for Code {
    fn from(words: Range<usize>) -> Self {
        Self {
            words: words.collect(),
            is_stdin: false,
        }
    }
}

/// The word at `at`, and each that can take its place.
fn candidates(words: &[Word], at: usize) -> Range<usize> {
    let certain = words.iter().skip(at).position(|it| !it.is_optional);
    at..certain.map_or(words.len(), |it| at + it + 1)
}

fn shell(words: &[Word]) -> Code {
    let (mut has_script, mut reads_stdin, mut at) = (false, false, 0);
    while let Some(word) = words.get(at).filter(|it| it.text.starts_with(['-', '+'])) {
        let text = &*word.text;
        // No shell has an option with a space or a value in it, so this is the script.
        if has_script && text.contains([' ', UNKNOWN]) {
            break;
        }
        at += 1;
        if text == "--" || text == "-" {
            break;
        } else if text.starts_with("--") {
            at += usize::from(LONG_WITH_VALUE.contains(&text));
        } else if text.starts_with("-c") && text.contains([' ', UNKNOWN]) {
            return (at - 1..at).into();
        } else {
            has_script |= text.contains('c');
            reads_stdin |= text.contains('s');
            at += text.matches(['o', 'O']).count();
        }
    }
    Code {
        words: candidates(words, at).filter(|_| has_script).collect(),
        is_stdin: !has_script && (reads_stdin || at >= words.len()),
    }
}

impl Options {
    fn code(&self, words: &[Word]) -> Code {
        let mut code = Code::default();
        let mut at = 0;
        let has_file = loop {
            let Some(word) = words.get(at) else {
                break false;
            };
            let text = &*word.text;
            at += 1;
            if (text == "-" || text == "--") && !self.follows_operands {
                break text == "--" && at < words.len();
            } else if text.starts_with("--") {
                let (name, value) = text
                    .split_once('=')
                    .map_or((text, None), |it| (it.0, Some(it.1)));
                if self.long_script.contains(&name) {
                    at = self.script(&mut code, words, at, value.is_some());
                } else if value.is_none() && takes_value(name, words.get(at)) {
                    at += 1;
                }
            } else if let Some(letters) = text.strip_prefix('-') {
                let takes_rest = [self.script, self.with_value, self.with_suffix].concat();
                let Some(found) = letters.find(|it| takes_rest.contains(it)) else {
                    continue;
                };
                let (letter, rest) = letters[found..].split_at(1);
                if self.script.contains(letter) {
                    // Node's `-pe` is two options.
                    let is_attached = !rest.is_empty() && letters != "pe";
                    at = self.script(&mut code, words, at, is_attached);
                } else if self.with_value.contains(letter) && rest.is_empty() {
                    at += 1;
                }
                if self.last.contains(letter) {
                    break true;
                }
            } else if !word.is_optional && !self.follows_operands {
                break true;
            }
        };
        code.is_stdin = !has_file && code.words.is_empty();
        code
    }

    /// Adds the value of the option before `at`, and gives the position after that value.
    fn script(&self, code: &mut Code, words: &[Word], at: usize, is_attached: bool) -> usize {
        // In Node's `-p -e SCRIPT`, the first option has no value.
        let is_option = |it: &Word| it.text == "-e" || self.long_script.contains(&&*it.text);
        let script = match is_attached {
            true => at - 1..at,
            false if words.get(at).is_some_and(is_option) => at..at,
            false => candidates(words, at),
        };
        code.words.extend(script.clone());
        script.end.max(at)
    }
}

/// Whether a long option takes `next` as its value. A script's file has a dot or a slash, as a rule.
fn takes_value(option: &str, next: Option<&Word>) -> bool {
    let is_value = |it: &Word| !it.text.starts_with('-') && !it.text.contains(['.', '/', UNKNOWN]);
    LONG_WITH_VALUE.contains(&option)
        || (!LONG_WITHOUT_VALUE.contains(&option) && next.is_some_and(is_value))
}

fn wsl(words: &[Word]) -> Code {
    let mut at = 0;
    while let Some(word) = words.get(at) {
        at += match &*word.text {
            "--shell-type" if words.get(at + 1).is_some_and(|it| it.text == "none") => {
                return Code::default();
            }
            "~" | "--system" => 1,
            "-d" | "--distribution" | "--distribution-id" | "-u" | "--user" | "--cd"
            | "--shell-type" => 2,
            // `--exec`, and the options that manage distributions, start no shell.
            option if option.starts_with('-') && option != "--" => return Code::default(),
            _ => return (at..words.len()).into(),
        };
    }
    Code {
        words: Vec::new(),
        is_stdin: true,
    }
}

fn powershell(words: &[Word]) -> Code {
    for (at, word) in words.iter().enumerate() {
        let text = word.text.to_ascii_lowercase();
        let name = text.trim_start_matches(['-', '/']);
        if name.len() == text.len() || name.is_empty() {
            // Windows PowerShell takes a word that is no option's value as the start of a script.
            let follows_option = at > 0 && words[at - 1].text.starts_with('-');
            match text.ends_with(".ps1") {
                true => break,
                false if follows_option && !text.contains([' ', UNKNOWN]) => continue,
                false => return (at..words.len()).into(),
            }
        }
        // An option may be cut short.
        if "file".starts_with(name) {
            break;
        } else if name == "commandwithargs" || name == "cwa" {
            return candidates(words, at + 1).into();
        } else if "command".starts_with(name) || "encodedcommand".starts_with(name) || name == "ec"
        {
            return (at + 1..words.len()).into();
        }
    }
    Code::default()
}
