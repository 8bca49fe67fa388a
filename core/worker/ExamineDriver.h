#pragma once

namespace warpglass::worker {

class Server;

/// Answers ExamineDriver.
void serveDriverFacts(Server &server);

} // namespace warpglass::worker
