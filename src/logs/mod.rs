//! The handlers for `specs/logs.yaml`.

mod entry;
mod filter;
mod folder;
mod position;
mod reader;
mod summary;
mod watch;

use std::ops::ControlFlow;

use toolspec::{Completion, Content, Context, ToolError};

use crate::Ops;
use crate::tools::{
    LogFilter, LogTailResourceArgs, LogsTools, SearchLogsArgs, SearchLogsOutput, SummarizeLogsArgs,
    SummarizeLogsOutput,
};
use filter::Filter;
pub use folder::LogFolder;
use position::Position;
use summary::Summary;
pub use watch::watch;

impl LogsTools for Ops {
    async fn search_logs(
        &self,
        args: SearchLogsArgs,
        cx: Context,
    ) -> Result<SearchLogsOutput, ToolError> {
        let filter = Filter::new(LogFilter::from(&args))?;
        let start = match args.cursor {
            Some(cursor) => Position::from_cursor(&cursor).ok_or_else(|| {
                ToolError::invalid_argument(
                    "$.cursor",
                    "must be the next_cursor of an earlier page",
                )
            })?,
            None => Position::default(),
        };
        let limit = usize::try_from(args.limit)?;
        let folder = self.logs.clone();

        // Reading files blocks, so it leaves the threads that serve other calls.
        tokio::task::spawn_blocking(move || {
            let (mut entries, mut next_cursor) = (Vec::new(), None);
            let skipped = folder.scan(&filter, &start, &cx, |entry| {
                if entries.len() == limit {
                    next_cursor = Some(entry.position.to_cursor());
                    return ControlFlow::Break(());
                }
                entries.push(entry.to_output());
                ControlFlow::Continue(())
            })?;
            Ok(SearchLogsOutput {
                entries,
                next_cursor,
                skipped,
            })
        })
        .await?
    }

    async fn summarize_logs(
        &self,
        args: SummarizeLogsArgs,
        cx: Context,
    ) -> Result<SummarizeLogsOutput, ToolError> {
        let filter = Filter::new(LogFilter::from(&args))?;
        let top = usize::try_from(args.top)?;
        let folder = self.logs.clone();

        tokio::task::spawn_blocking(move || {
            let mut summary = Summary::default();
            let skipped = folder.scan(&filter, &Position::default(), &cx, |entry| {
                summary.add(entry);
                ControlFlow::Continue(())
            })?;
            Ok(summary.into_output(top, skipped))
        })
        .await?
    }

    async fn resource_log_tail(
        &self,
        args: LogTailResourceArgs,
        _: Context,
    ) -> Result<Content, ToolError> {
        // One message for every cause, so that it says nothing of what lies outside the folder.
        let missing = |_| ToolError::new("not_found", "The log folder has no such text file.");
        let text = self.logs.tail(&args.file, usize::try_from(args.lines)?);
        Ok(text.map_err(missing)?.into())
    }

    async fn complete_resource_log_tail_file(
        &self,
        typed: Completion,
        _: Context,
    ) -> Result<Vec<String>, ToolError> {
        Ok(typed.matching(self.logs.files()))
    }

    async fn complete_prompt_investigate_file(
        &self,
        typed: Completion,
        _: Context,
    ) -> Result<Vec<String>, ToolError> {
        Ok(typed.matching(self.logs.files()))
    }
}
