apiVersion: v1
kind: Service
metadata:
  name: bitstep
spec:
  clusterIP: None
  # A server that is not ready keeps its DNS name, so the proxy still reaches its worlds.
  publishNotReadyAddresses: true
  selector:
    app: bitstep
  ports:
    - {name: tcp, port: 7350}
    - {name: http, port: 7351}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: bitstep
spec:
  serviceName: bitstep
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: bitstep
  template:
    metadata:
      labels:
        app: bitstep
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
      containers:
        - name: bitstep
          image: bitstep
          env:
            - name: BITSTEP_TOKEN
              valueFrom:
                secretKeyRef: {name: bitstep-token, key: token}
          ports:
            - {name: tcp, containerPort: 7350}
            - {name: http, containerPort: 7351}
          # Opening a large data folder can take a while.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          # This paces a rolling update. It takes no traffic away: see publishNotReadyAddresses.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
