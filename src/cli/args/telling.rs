//! The flag of the commands that tell a battle.

use std::rc::Rc;

use super::files;
use crate::actions::FrontEnd;
use crate::cli::Context;
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::duels::Lineup;
use crate::model::words::same_name;
use crate::narration::Narration;
use crate::store::Store;

#[derive(clap::Args)]
pub struct NarrationArgs {
    /// Add lines of flavour, such as those of fairground [default: plain]
    #[arg(long, value_name = "NAME|FILE")]
    narration: Option<String>,
}

impl NarrationArgs {
    pub fn load(&self) -> Result<Rc<Narration>> {
        let name_or_file = self.narration.as_deref().unwrap_or("plain");
        Narration::load(&files::read_source(name_or_file, Narration::built_in)?).map(Rc::new)
    }

    /// A misspelt class would lose its lines in silence. A built-in narration serves many rules.
    pub fn warn_of_stray_classes(
        &self,
        narration: &Narration,
        store: &Store,
        battle: &Battle,
        context: &Context,
    ) -> Result<()> {
        let Some(file) = self.narration.as_ref().filter(|name| files::is_path(name)) else {
            return Ok(());
        };
        let classes = store.in_snapshot(|| Lineup::read(store, battle))?.classes;
        let names = || classes.iter().map(|class| &class.name);
        for stray in narration
            .classes()
            .filter(|own| !names().any(|name| same_name(name, own)))
        {
            let warning = Error::failed(format!("this battle has no class `{stray}`"));
            context.warn(&warning.suggest(stray, names()).at(file));
        }
        Ok(())
    }
}
