//! Parses resolved SQL with SQLite's grammar and builds the tree, refusing what formulas do not allow.

use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::Itertools;
use sqlite3_parser::ast::{
    Cmd, Expr, Literal, OneSelect, Operator, ResultColumn, Stmt, UnaryOperator,
};
use sqlite3_parser::lexer::sql::{self, Parser, ParserError};
use sqlite3_parser::{Bump, FallibleIterator};

use super::dice::{HOW_TO_THROW, Throw, ThrowKind};
use super::names::{Resolved, TABLE_PREFIX, no_subquery};
use super::tokens::{WHAT_A_FORMULA_IS, unquote};
use super::tree::{Affinity, Arithmetic, Comparison, Function, Input, Node, Op};
use super::{FormulaValue, Vocabulary};
use crate::error::{Error, Result};
use crate::rng::Key;

/// Keeps every recursion over the tree within a thread's stack.
const MAX_DEPTH: usize = 1000;

pub fn tree(resolved: &Resolved, vocabulary: &Vocabulary) -> Result<Node> {
    let arena = Bump::new();
    let mut parser = Parser::new(&arena, resolved.sql.as_bytes());
    let command = parser.next().map_err(explain)?;
    let Some(Cmd::Stmt(Stmt::Select(select))) = &command else {
        return Err(no_subquery());
    };
    let OneSelect::Select {
        columns: [ResultColumn::Expr(expression, _)],
        ..
    } = &select.body.select
    else {
        return Err(no_subquery());
    };
    let builder = Builder {
        resolved,
        vocabulary,
        depth: 0,
    };
    let tree = builder.node(expression)?;
    check_rows(&tree)?;
    Ok(tree)
}

fn malformed(cause: impl Display) -> Error {
    Error::failed(cause).hint(WHAT_A_FORMULA_IS)
}

/// Rewords a parser's error, which quotes the rewritten SQL with its variables and extra brackets.
fn explain(cause: sql::Error) -> Error {
    malformed(match cause {
        sql::Error::ParserError(ParserError::SyntaxError(near), _) => match &*near {
            ")" => "a value is missing after an operator".to_owned(),
            // A variable, less its `?`. Every number has been given a point or an exponent.
            _ if near.bytes().all(|byte| byte.is_ascii_digit()) => {
                "a name stands where an operator should".to_owned()
            }
            _ if near.starts_with("roll_") || near.starts_with("chance_") => {
                "dice stand where an operator should".to_owned()
            }
            _ => format!("near \"{}\": syntax error", near.replace(TABLE_PREFIX, "")),
        },
        sql::Error::ParserError(cause, _) => cause.to_string().replace(TABLE_PREFIX, ""),
        _ => "a number is malformed".to_owned(),
    })
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    resolved: &'a Resolved,
    vocabulary: &'a Vocabulary,
    depth: usize,
}

impl Builder<'_> {
    fn node(self, expression: &Expr) -> Result<Node> {
        if self.depth == MAX_DEPTH {
            return Err(Error::failed("the formula is more than 1,000 steps deep")
                .hint("group its terms in brackets, or move a chart into a [table]"));
        }
        let inside = unbracketed(expression);
        let below = Self {
            depth: self.depth + 1,
            ..self
        };
        let args = arguments(inside).into_iter();
        let args = args.map(|argument| below.node(argument)).try_collect()?;
        let mut node = self.combine(inside, args)?;
        node.is_bracketed |= !std::ptr::eq(inside, expression);
        Ok(node)
    }

    /// The node for an expression, given the nodes of its arguments.
    #[inline(never)]
    fn combine(self, expression: &Expr, mut args: Vec<Node>) -> Result<Node> {
        let negated_if = |not: bool, node| match not {
            true => Node::new(Op::Not, vec![node]),
            false => node,
        };
        Ok(match expression {
            Expr::Literal(literal) => Node::constant(constant(literal)?),
            Expr::Id(word) => match truth(expression) {
                Some(truth) => Node::constant(truth.into()),
                None => return Err(malformed(format!("`{}` is out of place", word.0))),
            },
            Expr::Variable(variable) => Node::new(Op::Input(self.input(variable)?), args),
            Expr::Parenthesized(_) => Node::new(Op::Row, args),
            Expr::Unary(UnaryOperator::Not, _) => Node::new(Op::Not, args),
            Expr::Unary(UnaryOperator::Positive, _) => Node::new(Op::Plus, args),
            Expr::Unary(UnaryOperator::Negative, operand) => negative(operand, args),
            Expr::Binary(_, operator, right) => {
                let (mut op, not) = binary(*operator)?;
                if let (Op::Compare(Comparison::Same), Some(truth)) = (&op, truth(right)) {
                    op = Op::Is(truth);
                    args.pop();
                }
                negated_if(not, Node::new(op, args))
            }
            Expr::IsNull(_) | Expr::NotNull(_) => {
                args.push(Node::constant(FormulaValue::Null));
                let is_null = Node::new(Op::Compare(Comparison::Same), args);
                negated_if(matches!(expression, Expr::NotNull(_)), is_null)
            }
            Expr::Between { not, .. } => negated_if(*not, Node::new(Op::Between, args)),
            Expr::InList { not, .. } if args.len() == 1 => Node::constant((*not).into()),
            Expr::InList { not, .. } => negated_if(*not, Node::new(Op::In, args)),
            Expr::Like { not, .. } => negated_if(*not, Node::new(Op::Call(Function::Like), args)),
            Expr::Case {
                base, else_expr, ..
            } => {
                if else_expr.is_none() {
                    args.push(Node::constant(FormulaValue::Null));
                }
                Node::new(base.map_or(Op::Case, |_| Op::Switch), args)
            }
            Expr::Cast { type_name, .. } => {
                let name = type_name.as_ref().map_or("", |to| to.name);
                Node::new(Op::Cast(affinity(name)?), args)
            }
            Expr::FunctionCall { name, .. } | Expr::FunctionCallStar { name, .. } => {
                self.call(name.0, args)?
            }
            Expr::InTable { .. } => return Err(no_subquery()),
            _ => return Err(malformed("a dot stands where no attribute is named")),
        })
    }

    fn input(self, variable: &str) -> Result<Input> {
        let number = variable.trim_start_matches('?').parse::<usize>().ok();
        let input = number.and_then(|number| self.resolved.inputs.get(number.checked_sub(1)?));
        input.copied().ok_or_else(no_subquery)
    }

    fn call(self, name: &str, mut args: Vec<Node>) -> Result<Node> {
        let table_name = name.strip_prefix(TABLE_PREFIX);
        let table = table_name.and_then(|name| self.vocabulary.table(name));
        if let Some((name, number)) = name.rsplit_once('_').filter(|_| table.is_none())
            && let Ok(number) = number.parse::<usize>()
            && let Some(&site) = self.resolved.sites.get(number)
        {
            return throw(name, site, args);
        }
        let (op, takes) = match table {
            Some(table) => {
                let keys = self.vocabulary.tables[table].keys;
                (Op::Table(table), keys..=keys)
            }
            None => built_in(name).ok_or_else(|| malformed(format!("`{name}` is out of place")))?,
        };
        if !takes.contains(&args.len()) {
            let name = name.trim_start_matches(TABLE_PREFIX);
            let cause = format!("wrong number of arguments to function {name}()");
            return Err(malformed(cause));
        }
        if op == Op::Case && args.len().is_multiple_of(2) {
            args.push(Node::constant(FormulaValue::Null));
        }
        Ok(call_node(op, args))
    }
}

/// The brackets of a call count as grouping both the call and each argument.
fn call_node(op: Op, args: Vec<Node>) -> Node {
    let mut node = Node::new(op, args);
    node.is_bracketed = true;
    node.args.iter_mut().for_each(|arg| arg.is_bracketed = true);
    node
}

fn throw(name: &str, site: Key, args: Vec<Node>) -> Result<Node> {
    let misused = |cause: &str| Error::failed(cause).hint(HOW_TO_THROW);
    let kind = match (name, args.len()) {
        ("roll", 1) => ThrowKind::Written,
        ("roll", 2) => ThrowKind::Roll,
        ("chance", 1) => ThrowKind::Chance,
        _ => {
            let cause = format!("wrong number of arguments to function {name}()");
            return Err(misused(&cause));
        }
    };
    let throw = Throw { kind, site };
    // Tries the throw now to catch bad constants. Any other argument is replaced by a harmless value.
    let written = |arg: &Node| match &arg.op {
        Op::Constant(value) => value.clone(),
        _ if kind == ThrowKind::Written => FormulaValue::Null,
        _ => FormulaValue::Real(1.0),
    };
    let values = args.iter().map(written).collect_vec();
    throw.value(Key::default(), &values)?;
    let is_out_of_range = |chance| !(0.0..=1.0).contains(&chance);
    if kind == ThrowKind::Chance && values[0].number().is_some_and(is_out_of_range) {
        return Err(misused("a chance runs from 0 to 1"));
    }
    Ok(call_node(Op::Throw(throw), args))
}

fn unbracketed<'a, 'b>(mut expression: &'a Expr<'b>) -> &'a Expr<'b> {
    while let Expr::Parenthesized(members) = expression
        && let [only] = &members[..]
    {
        expression = only;
    }
    expression
}

/// The operands of an expression, in the order in which its node takes them.
fn arguments<'a, 'b>(expression: &'a Expr<'b>) -> Vec<&'a Expr<'b>> {
    match expression {
        Expr::Unary(_, only)
        | Expr::IsNull(only)
        | Expr::NotNull(only)
        | Expr::Cast { expr: only, .. } => vec![only],
        Expr::Binary(left, _, right) => vec![left, right],
        Expr::Between {
            lhs, start, end, ..
        } => vec![lhs, start, end],
        Expr::InList { lhs, rhs, .. } => itertools::chain([*lhs], rhs.unwrap_or(&[])).collect(),
        Expr::Like {
            lhs, rhs, escape, ..
        } => itertools::chain([*rhs, *lhs], *escape).collect(),
        Expr::Case {
            base,
            when_then_pairs,
            else_expr,
        } => {
            let pairs = when_then_pairs.iter().flat_map(|(when, then)| [when, then]);
            itertools::chain!(*base, pairs, *else_expr).collect()
        }
        Expr::FunctionCall { args, .. } => args.unwrap_or(&[]).iter().collect(),
        Expr::Parenthesized(members) => members.iter().collect(),
        _ => Vec::new(),
    }
}

fn truth(expression: &Expr) -> Option<bool> {
    match unbracketed(expression) {
        Expr::Id(word) => word.0.parse().ok(),
        _ => None,
    }
}

fn constant(literal: &Literal) -> Result<FormulaValue> {
    match literal {
        Literal::Null => Ok(FormulaValue::Null),
        Literal::String(quoted) => Ok(FormulaValue::Text(unquote(quoted).into())),
        Literal::Numeric(digits) => digits
            .parse()
            .map(FormulaValue::Real)
            .map_err(|_| malformed("a number is malformed")),
        _ => Err(malformed("a value is neither a number nor a text")),
    }
}

/// Unary minus: folded into a numeric literal, and otherwise `0 - operand`.
fn negative(operand: &Expr, mut args: Vec<Node>) -> Node {
    let mut written = unbracketed(operand);
    while let Expr::Unary(UnaryOperator::Positive, inner) = written {
        written = unbracketed(inner);
    }
    if let Expr::Literal(literal) = written
        && let Ok(FormulaValue::Real(number)) = constant(literal)
    {
        return Node::constant(FormulaValue::Real(-number));
    }
    args.insert(0, Node::constant(FormulaValue::Integer(0)));
    Node::new(Op::Arithmetic(Arithmetic::Subtract), args)
}

/// The operation, and whether its result is negated.
fn binary(operator: Operator) -> Result<(Op, bool)> {
    let op = match operator {
        Operator::Add => Op::Arithmetic(Arithmetic::Add),
        Operator::Subtract => Op::Arithmetic(Arithmetic::Subtract),
        Operator::Multiply => Op::Arithmetic(Arithmetic::Multiply),
        Operator::Divide => Op::Arithmetic(Arithmetic::Divide),
        Operator::Modulus => Op::Arithmetic(Arithmetic::Remainder),
        Operator::Less => Op::Compare(Comparison::Less),
        Operator::LessEquals => Op::Compare(Comparison::AtMost),
        Operator::Equals | Operator::NotEquals => Op::Compare(Comparison::Equal),
        Operator::GreaterEquals => Op::Compare(Comparison::AtLeast),
        Operator::Greater => Op::Compare(Comparison::Greater),
        Operator::Is | Operator::IsNot => Op::Compare(Comparison::Same),
        Operator::And => Op::And,
        Operator::Or => Op::Or,
        Operator::Concat => Op::Join,
        _ => return Err(malformed("formulas have no operators on bits")),
    };
    let is_negated = matches!(operator, Operator::NotEquals | Operator::IsNot);
    Ok((op, is_negated))
}

/// A function, and how many arguments it takes.
fn built_in(name: &str) -> Option<(Op, RangeInclusive<usize>)> {
    const MANY: RangeInclusive<usize> = 2..=usize::MAX;
    let (function, takes) = match name {
        "iif" => return Some((Op::Case, MANY)),
        "abs" => (Function::Abs, 1..=1),
        "ceil" => (Function::Ceil, 1..=1),
        "coalesce" => (Function::Coalesce, MANY),
        "exp" => (Function::Exp, 1..=1),
        "floor" => (Function::Floor, 1..=1),
        "ifnull" => (Function::Coalesce, 2..=2),
        "instr" => (Function::Instr, 2..=2),
        "is_a" => (Function::IsA, 2..=2),
        "length" => (Function::Length, 1..=1),
        "like" => (Function::Like, 2..=3),
        "ln" => (Function::Ln, 1..=1),
        "max" => (Function::Max, MANY),
        "min" => (Function::Min, MANY),
        "nullif" => (Function::NullIf, 2..=2),
        "pow" => (Function::Pow, 2..=2),
        "round" => (Function::Round, 1..=2),
        "sqrt" => (Function::Sqrt, 1..=1),
        _ => return None,
    };
    Some((Op::Call(function), takes))
}

/// The affinity of a type's name, which may be any quoted text. SQLite goes by substrings.
fn affinity(type_name: &str) -> Result<Affinity> {
    let has = |parts: &[&str]| parts.iter().any(|part| type_name.contains(part));
    Ok(match () {
        () if has(&["int"]) => Affinity::Integer,
        () if has(&["char", "clob", "text"]) => Affinity::Text,
        () if has(&["blob"]) => {
            return Err(Error::failed("formulas have no blobs").hint("cast to TEXT"));
        }
        () if has(&["real", "floa", "doub"]) => Affinity::Real,
        () => Affinity::Numeric,
    })
}

/// A row value, such as `(1, 2)`, is allowed only in a comparison with rows of the same length.
fn check_rows(tree: &Node) -> Result<()> {
    let is_sound = |node: &Node| {
        let (compared, others): (Vec<_>, Vec<_>) =
            (0..node.args.len()).partition(|&at| node.compares(at));
        let length = |at: &usize| node.args[*at].members().len();
        compared.iter().map(length).all_equal() && others.iter().all(|at| length(at) == 1)
    };
    if tree.op != Op::Row && tree.descendants().all(is_sound) {
        return Ok(());
    }
    Err(malformed("a list in brackets stands where one value should").hint("write decimals as 1.5"))
}
