//! Cuts SQL into its statements, with SQLite's own idea of quotes and comments.

use sqlite3_parser::dialect::TokenType;
use sqlite3_parser::lexer::Scanner;
use sqlite3_parser::lexer::sql::Tokenizer;

/// The user's SQL, split into statements.
pub struct SqlScript<'a> {
    /// None of them is empty.
    pub statements: Vec<&'a str>,
    /// As they are written, such as `:id`.
    pub parameters: Vec<&'a str>,
    /// Whether the last lacks its `;`.
    pub is_open: bool,
}

impl<'a> SqlScript<'a> {
    pub fn new(sql: &'a str) -> Self {
        let mut scanner = Scanner::new(Tokenizer::new());
        let (mut statements, mut start) = (Vec::new(), None);
        let (mut parameters, mut scanned) = (Vec::new(), 0);
        loop {
            match scanner.scan(sql.as_bytes()) {
                Ok((_, None, _)) => break,
                Ok((_, Some((_, TokenType::TK_SEMI)), end)) => {
                    statements.extend(start.take().map(|start| &sql[start..end]));
                    scanned = end;
                }
                Ok((from, Some((_, token)), to)) => {
                    parameters.extend(
                        sql.get(from..to)
                            .filter(|_| token == TokenType::TK_VARIABLE),
                    );
                    start = Some(scanned);
                }
                // The rest goes to SQLite in one piece, which will say what is wrong with it.
                Err(_) => {
                    statements.push(&sql[scanned..]);
                    return Self {
                        statements,
                        parameters,
                        is_open: !sql.trim_end().ends_with(';'),
                    };
                }
            }
        }
        statements.extend(start.map(|start| &sql[start..]));
        Self {
            statements,
            parameters,
            is_open: start.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_semicolon_outside_quotes_and_comments_ends_a_statement() {
        let script = SqlScript::new("SELECT ';' /* ; */;; SELECT [a;b]; -- the end;");
        assert_eq!(script.statements, ["SELECT ';' /* ; */;", " SELECT [a;b];"]);
        assert!(!script.is_open);
        assert!(
            ["SELECT 1; SELECT 2", "SELECT 'a; b"]
                .iter()
                .all(|sql| SqlScript::new(sql).is_open)
        );
        assert!(SqlScript::new(" -- nothing").statements.is_empty());
    }
}
