# A suite in eight shards, each with its own copy of the app. Needs Kubernetes 1.33, the secret from
# pod.yaml, a ReadWriteMany claim called results, and an image with the tests:
#
#   FROM registry.example.com/pillion:latest
#   COPY examples/shop /tests
#
# When the job has ended, run this wherever the claim is mounted:
#
#   pillion report merge /out/JOB --out report --junit junit.xml
apiVersion: batch/v1
kind: Job
metadata:
  generateName: suite- # use kubectl create
spec:
  completionMode: Indexed
  completions: 8 # the same as SHARDS below
  parallelism: 8
  backoffLimitPerIndex: 0 # a failed shard is not run again, and does not stop the others
  activeDeadlineSeconds: 1800
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: app
          image: registry.example.com/shop:latest
          restartPolicy: Always # a sidecar, which is stopped when the tests end
          env:
            - &password
              name: SHOP_PASSWORD
              valueFrom: {secretKeyRef: {name: pillion, key: SHOP_PASSWORD}}
          securityContext: &strict
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      containers:
        - name: suite
          image: registry.example.com/suite:latest
          # Kubernetes counts from 0, and Pillion from 1.
          command: [tini, -s, --, sh, -c]
          args:
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              exec pillion test --mode replay --shard "$shard/$SHARDS" --out "/out/$JOB/$shard"
          env:
            - *password
            - {name: SHARDS, value: "8"}
            - {name: PILLION_URL, value: "http://localhost:3000"}
            - {name: PILLION_APP_WAIT, value: 60s}
            - name: JOB
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext: *strict
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: out, mountPath: /out}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: out, persistentVolumeClaim: {claimName: results}}
