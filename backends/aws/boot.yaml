mantus_mappings: 1
description: How a boot script finds its volumes, its secrets and its way out on EC2.

functions:
  # A disk's serial number is its volume's id. Older instance types show the name that was asked for.
  volume_devices(attachment):
    - /dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_"$(echo '${ref(attachment.target)}' | tr -d -)"
    - ${replace(device_name(attachment), '/sd', '/xvd')}

  boot_opening(server): >-
    (reruns_in_place(server) ? rerun_when_changed() : '')
    + (seat(server).routed && !has(scaling(server)) && !has_own_interfaces(server) ? wait_for_address() : '')

  # An Elastic IP, which is a public server's only way out, can be attached only after the launch.
  # Private servers wait too, so that an aspect can give them one and leave their scripts alone.
  wait_for_address():
    $value: |
      [ ! -d /var/lib/cloud/instance ] ||
        curl -so /dev/null --connect-timeout 3 --retry 60 --retry-delay 2 https://checkip.amazonaws.com

  rerun_when_changed():
    $value: |
      # Changed user data restarts this server. Have cloud-init call again then, and start afresh.
      rm -f /var/lib/cloud/instance/sem/config_scripts_user
      mkdir -p /var/lib/mantus
      mantus_digest=/var/lib/mantus/digest-$(sha256sum <"$0" | head -c 16)
      [ -e "$mantus_digest" ] || { rm -f /var/lib/mantus/{digest,started}-* && : >"$mantus_digest"; }

  fetch_secret(server, secret):
    $value: aws_secret '${secret_arn(secret)}'${secrets_host(seat(server))}
  # A subnet with no way out gets an endpoint of Secrets Manager.
  secrets_place(seat): "merge(seat, {key: id(seat.network) + '.' + seat.subnet})"
  secrets_host(seat): >-
    seat.routed || is_existing(seat.network) ? '' : " '" + private_secrets_host(seat) + "'"

  # Stock images have no AWS command line, so this signs the one request itself. The two variables
  # are those that every AWS SDK reads.
  boot_preamble(server):
    $if: size(boot_secrets(server)) > 0
    $value: |-
      aws_secret() {
      python3 - "$@" <<'PYTHON'
      import hashlib, hmac, json, os, sys, time, urllib.request as web
      def call(url, headers, body=None, method=None):
          return web.urlopen(web.Request(url, body, headers, method=method), timeout=10).read().decode()
      meta = os.getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://169.254.169.254") + "/latest/"
      token = call(meta + "api/token", {"X-aws-ec2-metadata-token-ttl-seconds": "60"}, method="PUT")
      read = lambda role: call(meta + "meta-data/iam/security-credentials/" + role, {"X-aws-ec2-metadata-token": token})
      me, arn, now = json.loads(read(read(""))), sys.argv[1], time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
      scope = [now[:8], arn.split(":")[3], "secretsmanager", "aws4_request"]
      host = (sys.argv[2:] or ["secretsmanager.%s.amazonaws.com" % scope[1] + ".cn" * (":aws-cn:" in arn)])[0]
      body = json.dumps({"SecretId": arn}).encode()
      head = {"content-type": "application/x-amz-json-1.1", "host": host, "x-amz-date": now,
              "x-amz-security-token": me["Token"], "x-amz-target": "secretsmanager.GetSecretValue"}
      sha, names = lambda data: hashlib.sha256(data).hexdigest(), ";".join(sorted(head))
      request = "POST\n/\n\n%s\n%s\n%s" % ("".join("%s:%s\n" % h for h in sorted(head.items())), names, sha(body))
      key = ("AWS4" + me["SecretAccessKey"]).encode()
      for text in scope + ["AWS4-HMAC-SHA256\n%s\n%s\n%s" % (now, "/".join(scope), sha(request.encode()))]:
          key = hmac.new(key, text.encode(), "sha256").digest()
      head["authorization"] = "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s" % (
          me["AccessKeyId"], "/".join(scope), names, key.hex())
      answer = call(os.getenv("AWS_ENDPOINT_URL", "https://" + host), head, body)
      sys.stdout.buffer.write(json.loads(answer)["SecretString"].encode())
      PYTHON
      }
