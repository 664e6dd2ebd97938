//! Generates random formulas over the whole language. Brackets are often left out, to test precedence.

use crate::rng::Dice;

/// A capital letter is a nonterminal, which is expanded in its turn.
const FORMS: &str = "
    X + X; X - X; X * X; X / X; X % X; X + X; X * X; X / X; X || X; - X; + X; ( X ); ( X ); ( X );
    X C X; X C X; X C X; X and X; X or X; not X; X is true; X is not false; X is not true; X is false;
    X isnull; X notnull; X not null; X is null; X is distinct from X; X is not distinct from X;
    X between X and X; X not between X and X; X in ( X ); X in ( X , X , X ); X not in ( X , X );
    ( X in ( ) + 0 ); ( X not in ( ) + 0 ); X like X; X like P; X not like P; X like P escape E;
    like ( P , X ); like ( P , X , E ); case when X then X end; case when X then X when X then X else X end;
    case X when X then X end; case X when X then X when X then X else X end;
    cast ( X as T ); cast ( X as T ); cast ( X as T ) C X; X C cast ( X as T );
    ( X , X ) C ( X , X ); ( X , X , X ) C ( X , X , X ); ( X , X ) between ( X , X ) and ( X , X );
    ( X , X ) in ( ( X , X ) , ( X , X ) ); case ( X , X ) when ( X , X ) then X else X end;
    abs ( X ); ceil ( X ); floor ( X ); sqrt ( X ); round ( X ); round ( X , X ); round ( X , 1 );
    round ( X , 2 ); coalesce ( X , X ); coalesce ( X , X , X ); ifnull ( X , X ); nullif ( X , X );
    iif ( X , X ); iif ( X , X , X ); iif ( X , X , X , X , X ); max ( X , X ); min ( X , X );
    max ( X , X , X ); min ( X , X , X ); abs ( distinct X ); length ( X ); instr ( X , X );
    is_a ( X , 'any' ); is_a ( foe.class , 'mage' ); is_a ( X , me.class ); chart ( X , X )";
const COMPARISONS: &str = "<; <=; =; ==; <>; !=; >=; >; is; is not";
const TYPES: &str = "integer; int; real; text; 'numeric'";
const PATTERNS: &str =
    "'%'; '_'; '%.0'; 'a%'; '%a%b%'; '_%_'; '%!%'; 'é_%'; '3'; '%1%1'; 'inf'; '!'";
const ESCAPES: &str = "'!'; '%'; '_'; 'a'; null";
const NUMBERS: &str = "
    0; 1; 2; 3; 7; 10; 0.5; 7.5; 0.1; .15; 2.675; 1.; 1e3; 1e-5; 1e17; 1e308; 9007199254740993; true; false;
    null; me.whole; foe.whole; me.whole; foe.whole; me.part; foe.part; me.part; foe.part; weight; super; incoming";
const TEXTS: &str = "
    ''; 'a'; 'ab'; '3'; '3.0'; '-2.5x'; '1e3'; '12abc'; '.5'; '1e'; 'it''s'; 'éa'; '9223372036854775807'; 'inf';
    '-9223372036854775808'; '99999999999999999999'; me.word; foe.word; me.word; foe.word; me.name; me.class; foe.class";

/// A generator of random formulas.
pub struct Grammar {
    pub dice: Dice,
    /// Of ten values, how many are text.
    pub texts: usize,
}

impl Grammar {
    pub fn formula(&mut self, depth: usize) -> Vec<&'static str> {
        let is_value = depth == 0 || self.dice.index(5) == 0;
        let choices = match is_value {
            true if self.dice.index(10) < self.texts => TEXTS,
            true => NUMBERS,
            false => FORMS,
        };
        let parts = self.pick(choices).into_iter().flat_map(|part| match part {
            "X" => self.formula(depth - 1),
            "C" => self.pick(COMPARISONS),
            "T" => self.pick(TYPES),
            "P" => self.pick(PATTERNS),
            "E" => self.pick(ESCAPES),
            token => vec![token],
        });
        parts.collect()
    }

    fn pick(&mut self, choices: &'static str) -> Vec<&'static str> {
        let choices: Vec<_> = choices.split(';').collect();
        choices[self.dice.index(choices.len())]
            .split_whitespace()
            .collect()
    }
}
