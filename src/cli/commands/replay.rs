//! `tourney replay`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::rc::Rc;

use crate::actions::find::BattleRef;
use crate::actions::resume;
use crate::cli::args::flags;
use crate::cli::args::overwrite::Overwrite;
use crate::cli::args::target::OutputFile;
use crate::cli::args::telling::NarrationArgs;
use crate::cli::context::{Context, choose_battle};
use crate::cli::ui::pace::Pacer;
use crate::cli::ui::stage::ScenePlayer;
use crate::cli::ui::{signals, stage, terminal};
use crate::error::{Error, Reason, Result};
use crate::kinds::{Battle, Scene, Show};
use crate::narration::Narration;
use crate::output::story::{Prose, Story};
use crate::store::{Access, Store};

/// Tell a stored battle again, in the terminal or into a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney replay --watch
  tourney replay 1 --from 5 --delay 200
  tourney replay cup --round 2 --narration fairground -o round-2.md")]
pub struct ReplayArgs {
    /// The battle, by id or name [default: the latest]
    battle: Option<BattleRef>,
    /// Start at this round, combat or tick
    #[arg(
        long,
        value_name = "STEP",
        default_value_t = 0,
        hide_default_value = true
    )]
    from: u64,
    /// Tell only this round of a ring or a tournament
    #[arg(long, value_name = "N", conflicts_with = "from")]
    round: Option<u64>,
    /// Draw a ring's linked list, step by step; Space holds it, and q stops
    #[arg(long, conflicts_with_all = ["output", "format"])]
    watch: bool,
    /// Milliseconds between steps [default: an easy pace at a terminal, else 0]
    #[arg(long, value_name = "MS", conflicts_with_all = ["output", "format"])]
    delay: Option<u64>,
    #[command(flatten)]
    narration: NarrationArgs,
    /// The format, for all of it at once [default: by the extension of -o]
    #[arg(long, value_parser = flags::named::<Prose>())]
    format: Option<Prose>,
    /// Write to this file: .txt or .md
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// What is to be told.
struct Replay<'a> {
    args: &'a ReplayArgs,
    store: Store,
    battle: Battle,
    narration: Rc<Narration>,
}

pub fn run(args: &ReplayArgs, context: &Context) -> Result<()> {
    let (narration, prose) = (args.narration.load()?, args.prose()?);
    let store = context.open_existing(Access::Read)?;
    let battle = store.in_snapshot(|| choose_battle(&store, args.battle.as_ref(), None))?;
    context.refuse_foreign(battle.kind)?;
    if args.from > battle.steps {
        let steps = battle.kind.count_steps(battle.steps);
        return Err(Error::usage(format!("battle {battle} has only {steps}"))
            .hint("give --from a smaller step"));
    }
    if prose.is_some() && !battle.kind.has_fighters() {
        let render = context
            .command("render")
            .operand(battle.id)
            .flag("-o", "run.gif");
        return Err(
            Error::usage("a landscape is shown, and has no story to write")
                .hint(format!("`{render}` draws it")),
        );
    }
    args.narration
        .warn_of_stray_classes(&narration, &store, &battle, context)?;
    signals::catch();
    let replay = Replay {
        args,
        store,
        battle,
        narration,
    };
    match (prose, args.file()) {
        (None, _) => replay.perform(),
        (Some(prose), None) => {
            let mut out = BufWriter::new(io::stdout().lock());
            replay.write(Story {
                out: &mut out,
                prose,
            })?;
            Ok(out.flush()?)
        }
        (Some(prose), Some(path)) => {
            OutputFile::new(path, args.overwrite, context)?
                .write(|out| replay.write(Story { out, prose }))?;
            terminal::note(format!("Wrote {}.", path.display()));
            Ok(())
        }
    }
}

impl ReplayArgs {
    fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| path.as_os_str() != "-")
    }

    /// `None` if it is to be performed at the terminal's pace.
    fn prose(&self) -> Result<Option<Prose>> {
        let Some(path) = self.output.as_ref().filter(|_| self.format.is_none()) else {
            return Ok(self.format);
        };
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        match &*extension {
            "" | "txt" => Ok(Some(Prose::Text)),
            "md" | "markdown" => Ok(Some(Prose::Markdown)),
            _ => Err(
                Error::usage(format!("a story cannot be written as .{extension}"))
                    .hint("use .txt or .md; `report` writes the other formats"),
            ),
        }
    }
}

impl Replay<'_> {
    fn perform(&self) -> Result<()> {
        let pacer = Pacer::new(self.args.delay, self.battle.kind, self.args.watch);
        stage::announce(&self.battle)?;
        pacer.tell_keys();
        let mut player = ScenePlayer::new(Some(pacer), self.args.watch);
        let told = self.tell(&mut |scene| player.show(scene));
        let closing = match told {
            Err(error) if error.reason == Reason::Interrupted => return signals::check(),
            told => told?,
        };
        if !closing.is_empty() {
            terminal::say("")?;
        }
        stage::show_conclusion(&closing)
    }

    fn write(&self, mut story: Story) -> Result<()> {
        story.title(&self.battle.title())?;
        let closing = self.tell(&mut |scene| match scene {
            Scene::Lines(lines) => signals::check().and_then(|()| story.tell(lines)),
            Scene::Frame(..) | Scene::Ring(..) => Ok(()),
        })?;
        story.close(&closing)
    }

    /// Returns the sentences that close it.
    fn tell(&self, show: Show) -> Result<Vec<String>> {
        let (store, battle) = (&self.store, &self.battle);
        let told = self.tell_steps(show);
        store.in_snapshot(|| {
            // Before the narration's own error, which would blame the record.
            resume::check_is_unchanged(store, battle).and(told)?;
            match self.args.round {
                Some(_) => Ok(Vec::new()),
                None if battle.is_finished() => {
                    stage::conclusion(store, battle, None, &self.narration)
                }
                None => Ok(vec![format!(
                    "The battle is unfinished, after {}.",
                    battle.progress()
                )]),
            }
        })
    }

    fn tell_steps(&self, show: Show) -> Result<()> {
        let (store, battle, args, narration) =
            (&self.store, &self.battle, self.args, &self.narration);
        let before = args.from.saturating_sub(1);
        let mut narrator =
            store.in_snapshot(|| (battle.kind.narrator)(store, battle, before, narration))?;
        if let Some(round) = args.round {
            return narrator.replay_round(store, battle, round, show);
        }
        let opening = narrator.opening();
        if !opening.is_empty() {
            show(Scene::Lines(opening))?;
        }
        narrator.replay(store, battle, args.from, show)
    }
}
