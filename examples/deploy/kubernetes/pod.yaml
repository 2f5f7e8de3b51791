# An app with Pillion as its sidecar. Push the images to your registry, name them below, and then:
#
#   kubectl create secret generic pillion --from-literal=PILLION_TOKEN="$(openssl rand -hex 16)" \
#     --from-literal=SHOP_PASSWORD=example-password --from-literal=OPENAI_API_KEY="$OPENAI_API_KEY"
#   kubectl apply -f pod.yaml
#   kubectl port-forward pod/shop 7117
apiVersion: v1
kind: Pod
metadata:
  name: shop
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false # a Service called pillion would otherwise set PILLION_ variables
  terminationGracePeriodSeconds: 30 # longer than --drain
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: app
      image: registry.example.com/shop:latest
      ports: [{containerPort: 3000}]
      env:
        - name: SHOP_PASSWORD
          valueFrom: {secretKeyRef: {name: pillion, key: SHOP_PASSWORD}}
      securityContext: &strict
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
    - name: pillion
      image: registry.example.com/pillion:latest
      args: [serve, --url, "http://localhost:3000", --secret, SHOP_PASSWORD, --max-sessions, "10", --keep-size, 4GB, --log-format, json]
      envFrom: [{secretRef: {name: pillion}}]
      ports: [{name: pillion, containerPort: 7117}]
      # A pod is ready only when all its containers are, so a readiness probe here would gate the app too.
      startupProbe:
        httpGet: {path: /readyz, port: pillion}
        periodSeconds: 2
        timeoutSeconds: 20
        failureThreshold: 30
      livenessProbe:
        httpGet: {path: /healthz, port: pillion}
        timeoutSeconds: 5
      resources:
        requests: {cpu: "1", memory: 1Gi}
        limits: {memory: 4Gi}
      securityContext: *strict
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: out, mountPath: /out}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: out, emptyDir: {sizeLimit: 5Gi}}
