//===- Listener.cpp - Where and how the server listens --------------------===//

#include "server/rpc/Listener.h"

#include "support/Address.h"
#include "support/Spawn.h"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <openssl/ssl.h>

using namespace mlird;
using namespace mlird::server;
using absl::InvalidArgumentError;

/// gRPC would start with files that it cannot use, and fail every handshake.
static absl::Status checkCertificates(const ListenOptions &options) {
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(
      SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!SSL_CTX_use_certificate_chain_file(trial.get(),
                                          options.certificate.c_str()))
    return InvalidArgumentError("cannot read a PEM certificate from '" +
                                options.certificate + "'");
  if (!SSL_CTX_use_PrivateKey_file(trial.get(), options.key.c_str(),
                                   SSL_FILETYPE_PEM) ||
      !SSL_CTX_check_private_key(trial.get()))
    return InvalidArgumentError("cannot read the certificate's PEM key from '" +
                                options.key + "'");
  if (!options.clientAuthority.empty() &&
      !SSL_CTX_load_verify_file(trial.get(), options.clientAuthority.c_str()))
    return InvalidArgumentError("cannot read a PEM certificate from '" +
                                options.clientAuthority + "'");
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>>
server::prepareToListen(const ListenOptions &options) {
  bool encrypts = !options.certificate.empty();
  bool isMutual = !options.clientAuthority.empty();
  bool authenticates = isMutual || !options.tokenFile.empty();
  if (!isLocalAddress(options.address) && !(encrypts && authenticates) &&
      !options.insecure)
    return InvalidArgumentError(
        "other machines can reach " + options.address +
        ", so it needs TLS (--tls-cert, --tls-key) and authentication "
        "(--token-file or --tls-client-ca); or pass --insecure");
  // gRPC would take the socket from under the server that has it.
  if (options.address.starts_with(unixScheme) &&
      findListener(options.address.substr(unixScheme.size())))
    return absl::AlreadyExistsError("a server already listens on " +
                                    options.address);
  if (!encrypts)
    return grpc::InsecureServerCredentials();

  MLIRD_RETURN_IF_ERROR(checkCertificates(options));
  using namespace grpc::experimental;
  TlsServerCredentialsOptions tls(
      std::make_shared<FileWatcherCertificateProvider>(
          options.key, options.certificate, options.clientAuthority,
          /*refresh_interval_sec=*/1));
  tls.watch_identity_key_cert_pairs();
  if (isMutual) {
    tls.watch_root_certs();
    tls.set_cert_request_type(
        GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return TlsServerCredentials(tls);
}
