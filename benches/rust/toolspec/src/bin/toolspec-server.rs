//! A server with every default left as it is.

use toolspec::{Context, ToolError};

use self::tools::{UpdateTicketsArgs, UpdateTicketsOutput, WebSearchArgs, WebSearchOutput};

mod tools {
    toolspec::include_tools!();
}

struct Handlers;

impl tools::BenchTools for Handlers {
    async fn web_search(
        &self,
        args: WebSearchArgs,
        _: Context,
    ) -> Result<WebSearchOutput, ToolError> {
        let titles = vec![format!("{} {}", args.keyword, args.limit)];
        Ok(WebSearchOutput { titles })
    }

    async fn update_tickets(
        &self,
        args: UpdateTicketsArgs,
        _: Context,
    ) -> Result<UpdateTicketsOutput, ToolError> {
        let hours = args.tickets.iter().map(|ticket| ticket.hours).sum();
        Ok(UpdateTicketsOutput { hours })
    }
}

fn main() -> std::process::ExitCode {
    tools::server(Handlers).run()
}
