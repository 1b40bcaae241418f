find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(metrics_libraries REQUIRED IMPORTED_TARGET libmicrohttpd prometheus-cpp-core)
pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET libssl libcrypto)
pkg_check_modules(redis_libraries REQUIRED hiredis libzstd)

add_library(mlird_server STATIC
  ConfigFile.cpp
  Options.cpp
  Server.cpp
  cache/Cache.cpp
  cache/DiskCache.cpp
  cache/EntryFormat.cpp
  cache/RedisCache.cpp
  cache/RedisConnection.cpp
  cache/RedisOptions.cpp
  jobs/CrashReport.cpp
  jobs/JobFolder.cpp
  jobs/JobProcess.cpp
  jobs/Launcher.cpp
  jobs/StepRelay.cpp
  jobs/Supervisor.cpp
  jobs/WorkerEnvironment.cpp
  jobs/WorkerProcess.cpp
  monitoring/HttpServer.cpp
  monitoring/Log.cpp
  monitoring/LogWriter.cpp
  monitoring/Metrics.cpp
  request/Limits.cpp
  request/Reply.cpp
  request/Request.cpp
  rpc/CompileCall.cpp
  rpc/CompilerService.cpp
  rpc/Heartbeat.cpp
  rpc/Listener.cpp
  rpc/Negotiation.cpp
  rpc/ReplyWriter.cpp
  rpc/Tokens.cpp
  scheduling/Machine.cpp
  scheduling/Scheduler.cpp
  store/FileStore.cpp
  toolchains/InstalledWorkers.cpp
  toolchains/Toolchains.cpp
  toolchains/WorkerPool.cpp)
target_link_libraries(mlird_server
  PUBLIC mlird_rpc spdlog::spdlog PkgConfig::server_libraries
  PRIVATE mlird_digest mlird_symbols CLI11::CLI11 grpc++_reflection)
target_link_libraries(mlird_server PRIVATE ${redis_libraries_LINK_LIBRARIES})
target_link_libraries(mlird_server
  PUBLIC PkgConfig::metrics_libraries PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(mlird_server PRIVATE ${MLIRD_RPC_HEADERS} <spdlog/spdlog.h>)
mlird_uses_cli11(Options.cpp)

add_executable(mlird-server main.cpp rpc/Accept.cpp)
target_link_libraries(mlird-server PRIVATE mlird_server)
# Only reflection uses these descriptions, and it finds them at run time.
target_link_options(mlird-server PRIVATE
  LINKER:--undefined=descriptor_table_grpc_2fhealth_2fv1_2fhealth_2eproto
  LINKER:--undefined=descriptor_table_mlird_2fv1_2fcompiler_2eproto)
install(TARGETS mlird-server COMPONENT programs)
