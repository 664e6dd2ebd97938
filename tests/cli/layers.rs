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
    if path.file_stem().unwrap() == "tests" {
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

#[test]
fn what_is_done_to_any_battle_names_no_kind() {
    let code = code_of(&project("src/actions"));
    let words = code.split(|c: char| !c.is_alphanumeric()).collect_vec();
    assert!(words.contains(&"kinds"));
    for kind in ["ring", "royale", "landscape"] {
        assert!(!words.contains(&kind), "{kind}");
    }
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
