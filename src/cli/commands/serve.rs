//! `tourney serve`.

use std::io::{self, Write};

use itertools::Itertools;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::battle::OutputKind;
use crate::actions::FrontEnd;
use crate::actions::find::{self, BattleRef};
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::store::Access;
use crate::web::{Listening, Role};

/// Run an event in the browser: the room watches, and phones enter results
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney serve --open
  tourney serve friday --lan")]
pub struct ServeArgs {
    /// Share these battles, by id or name, besides those that are shared already
    #[arg(value_name = "BATTLE")]
    battles: Vec<BattleRef>,
    /// Share all battles of this event
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// Let other devices of the local network in, and print QR codes [default: only this computer]
    #[arg(long)]
    lan: bool,
    /// The port; 0 takes one that is free
    #[arg(long, value_name = "N", default_value_t = 8740)]
    port: u16,
    /// Open the host's link in the browser
    #[arg(long)]
    open: bool,
    /// Make new links, so that the old ones stop working
    #[arg(long)]
    new_links: bool,
    /// With json, print only the links, as one line
    #[arg(long, value_enum, default_value_t = OutputKind::Text)]
    format: OutputKind,
}

/// The watcher's comes last, so that its code is the one that stays in view.
const ROLES: [(Role, &str); 3] = [
    (
        Role::Host,
        "Host, for you alone: start, correct, amend and browse",
    ),
    (Role::Scorer, "Scorer: enter the results of shared battles"),
    (
        Role::Watcher,
        "Watcher: see the names and results of shared battles",
    ),
];

pub fn run(args: &ServeArgs, context: &Context) -> Result<()> {
    let shared = context.read(|store| {
        let mut battles: Vec<Battle> = args
            .battles
            .iter()
            .map(|named| find::battle(store, named))
            .try_collect()?;
        if let Some(event) = &args.event {
            battles.extend(find::event(store, event)?);
        }
        Ok(battles.iter().map(|battle| battle.id).collect_vec())
    })?;
    let listening = Listening::on(args.port, args.lan)?;
    let store = context.open(Access::Create)?;
    let server = listening.serving(
        store.path().unwrap_or(context.path()),
        &shared,
        args.new_links,
    )?;
    drop(store);

    signals::catch();
    let [host, scorer, watcher] = ROLES.map(|(role, _)| server.link(role));
    let links = [host?, scorer?, watcher?];
    match args.format {
        OutputKind::Text => write!(io::stdout(), "{}", announcement(&links, args.lan))?,
        OutputKind::Json => writeln!(
            io::stdout(),
            "{}",
            serde_json::json!({ "host": links[0], "scorer": links[1], "watcher": links[2] })
        )?,
    }
    if args.open
        && let Err(cause) = open::that_detached(&links[0])
    {
        context.warn(
            &Error::failed(format!("cannot open a browser: {cause}"))
                .hint("open the host's link yourself"),
        );
    }
    server.run(|| signals::caught().is_some())?;
    terminal::note(
        "Stopped. All that was saved is in the database, and the links will work again.",
    );
    Ok(())
}

fn announcement(links: &[String; 3], is_on_lan: bool) -> String {
    // With its own colours, a code is black on white in any terminal.
    let paint = |line: &str| {
        console::style(line.to_owned())
            .color256(16)
            .on_color256(231)
            .to_string()
    };
    let mut text = String::new();
    for ((_, title), link) in ROLES.iter().zip(links) {
        text += &format!(
            "{}\n  {}\n",
            console::style(title).bold(),
            console::style(link).cyan()
        );
        if let Some(Ok(code)) = is_on_lan.then(|| QrCode::new(link)) {
            text += &format!(
                "{}\n",
                code.render::<Dense1x2>()
                    .build()
                    .lines()
                    .map(paint)
                    .join("\n")
            );
        }
    }
    text + match is_on_lan {
        true => "\nThis is plain HTTP, so use a network that you trust. Ctrl-C stops it.\n",
        false => "\nOnly this computer can connect; --lan lets phones in. Ctrl-C stops it.\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_the_lan_each_link_is_followed_by_its_own_code() {
        let links = ["a", "b", "c"]
            .map(|secret| format!("http://192.168.1.20:8740/join/{}", secret.repeat(32)));
        let printed = console::strip_ansi_codes(&announcement(&links, true)).into_owned();
        for link in &links {
            let code = QrCode::new(link).unwrap().render::<Dense1x2>().build();
            assert!(printed.contains(&format!("{link}\n{code}\n")), "{printed}");
            assert!(code.lines().all(|line| line.chars().count() <= 80));
        }
        assert!(printed.contains("network that you trust"));
        assert!(!announcement(&links, false).contains('█'));
    }
}
