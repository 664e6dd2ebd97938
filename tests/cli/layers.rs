//! Holds the source to the map in `docs/architecture.md`.

use std::path::Path;

use itertools::Itertools;

use crate::sandbox::{Sandbox, project};

/// The modules in the first column of the map, in their order.
fn mapped_modules() -> Vec<String> {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let from_the_map = page
        .lines()
        .skip_while(|line| !line.starts_with("| In `src/`"));
    let rows = from_the_map
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let quoted = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    quoted
        .map(|name| name.trim_end_matches('/').to_owned())
        .collect()
}

/// The code of a module's files, less their tests.
fn code_of(path: &Path) -> String {
    if path.file_stem().unwrap() == "tests" || path.extension().is_some_and(|ending| ending != "rs")
    {
        return String::new();
    }
    if let Ok(files) = path.read_dir() {
        return files.map(|file| code_of(&file.unwrap().path())).join("\n");
    }
    let code = std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    code.split("mod tests {").next().unwrap().to_owned()
}

#[test]
fn a_module_imports_only_those_before_it_on_the_map() {
    let modules = mapped_modules();
    let files = project("src").read_dir().unwrap();
    let present = files.map(|file| {
        file.unwrap()
            .path()
            .file_stem()
            .unwrap()
            .display()
            .to_string()
    });
    let present = present.filter(|name| !["lib", "main", "testing"].contains(&&**name));
    itertools::assert_equal(present.sorted(), modules.iter().cloned().sorted());

    for (position, module) in modules.iter().enumerate() {
        let code = code_of(&project("src").join(module));
        assert!(!code.is_empty() && !code.contains("crate::{"), "{module}");
        for later in &modules[position + 1..] {
            assert!(
                !code.contains(&format!("crate::{later}")),
                "{module} imports {later}"
            );
        }
    }
}

/// Each line of code, but for comments, in the modules other than this one.
fn lines_outside(module: &str) -> Vec<String> {
    let others = mapped_modules().into_iter().filter(|own| own != module);
    let code = others
        .map(|own| code_of(&project("src").join(own)))
        .join("\n");
    let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
    lines.map(str::to_owned).collect()
}

#[test]
fn only_the_command_line_spells_a_flag_or_prints() {
    let reference = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    let flags_in = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        let flags = words.filter(|word| word.starts_with("--") && word.len() > 2 || *word == "-o");
        flags.map(str::to_owned).collect_vec()
    };
    let flags = flags_in(&reference);
    assert!(flags.contains(&"--replace".to_owned()));
    let migration = code_of(&project("src/store/stored_flags"));
    for line in lines_outside("cli") {
        let spells_one = flags_in(&line).iter().any(|flag| flags.contains(flag));
        assert!(!spells_one || migration.contains(&line), "{line}");
        for banned in [
            "clap",
            "print!",
            "println!",
            "dbg!",
            "stdout",
            "stderr",
            "stdin(",
            "ProgressBar",
            "console::Term",
        ] {
            assert!(!line.contains(banned), "{line}");
        }
    }
}

#[test]
fn only_the_kinds_tell_one_kind_from_another() {
    let named = [
        "KIND",
        "KNOCKOUT",
        "DOUBLE",
        "SWISS",
        "LEAGUE",
        "TournamentFormat",
        "FormatSettings",
        "downcast",
        "downcast_ref",
    ];
    let compared = [
        "kind.name ==",
        "kind.name !=",
        "match kind.name",
        ".kind.name {",
        "kind == \"",
        "kind != \"",
    ];
    // The store downcasts rows, which are no engines.
    let store = code_of(&project("src/store"));
    for line in lines_outside("kinds") {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_\"".contains(c));
        let is_of_rows = line.contains("downcast") && store.contains(&line);
        assert!(
            is_of_rows || !words.any(|word| named.contains(&word)),
            "{line}"
        );
        assert!(!compared.iter().any(|it| line.contains(it)), "{line}");
    }
    for module in ["actions", "ratings"] {
        let code = code_of(&project("src").join(module));
        for folder in ["ring", "royale", "landscape", "tournament"] {
            let words = code.split(|c: char| !c.is_alphanumeric() && c != ':');
            let mut paths = words.filter(|word| word.contains("::"));
            assert!(
                !paths.any(|path| path.split("::").contains(&folder)),
                "{module}: {folder}"
            );
        }
    }
}

#[test]
fn every_public_type_has_a_sentence_and_a_name_of_its_own() {
    let code = code_of(&project("src"));
    let lines = code
        .lines()
        .filter(|line| !line.starts_with("#["))
        .collect_vec();
    let mut names = Vec::new();
    for (before, line) in lines.iter().tuple_windows() {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty());
        let is_public = line.starts_with("pub");
        let keyword = words.find(|word| !["pub", "super", "crate"].contains(word));
        if !line.starts_with(' ')
            && matches!(keyword, Some("struct" | "enum" | "trait" | "type"))
            && !line.starts_with("//")
        {
            // clap would take a comment on flags for help.
            let is_of_flags = ["Args", "Overwrite", "Subcommand"]
                .iter()
                .any(|it| line.contains(it));
            assert!(
                !is_public || is_of_flags || before.starts_with("///"),
                "{line}"
            );
            names.extend(words.next());
        }
    }
    assert!(names.len() > 400);
    assert_eq!(names.iter().duplicates().join(" "), "");
}

#[test]
fn advised_commands_are_built_in_one_place() {
    let help = Sandbox::new().ok("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed
        .map_while(|line| line.split_whitespace().next())
        .collect_vec();
    assert!(commands.contains(&"delete"));

    let code = code_of(&project("src"));
    let is_help = |line: &str| {
        let opens = line.contains("after_help") || line.contains("override_usage");
        opens || line.trim_start().starts_with("tourney ")
    };
    for line in code
        .lines()
        .filter(|line| !is_help(line) && !line.trim().starts_with("//"))
    {
        let is_in_line = |command: &&str| line.contains(&format!("tourney {command}"));
        assert!(!commands.iter().any(is_in_line), "{line}");
    }
}
