//===- CrashReport.h - Why a job died ---------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_CRASHREPORT_H
#define MLIRD_SERVER_JOBS_CRASHREPORT_H

#include "proto/CrashPage.h"
#include "server/request/Limits.h"
#include "server/request/Reply.h"

namespace mlird::server {

class WorkerProcess;

/// Fails `reply` for a job that ended without an answer, as a crash or as a
/// limit. Nothing in `page` is trusted.
void explainDeath(int waitStatus, const CrashPage &page,
                  const WorkerProcess &worker, const Limits &limits,
                  Reply &reply);

/// Adds to `error` the pass and the op that the job was busy with.
void describeActivity(const CrashPage &page, v1::Diagnostic &error);

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_CRASHREPORT_H
